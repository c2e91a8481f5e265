import { EventEmitter } from "node:events";
import { findBilling } from "../claude/billing.js";
import { changeSize } from "../platform/git-queries.js";
import { supervise } from "../platform/process.js";
import type { Repository } from "../platform/repository.js";
import { redactSecrets } from "../privacy/secrets/redact.js";
import type { RunChange } from "../runs/changes.js";
import { appendEvent, type RunEvent } from "../runs/log.js";
import { runPath, snapshotPath } from "../runs/paths.js";
import { keepsTicketFromOutput } from "../runs/private-ticket.js";
import { RunRecorder } from "../runs/recorder.js";
import type { Run } from "../runs/schema.js";
import { type Snapshot, tipOf } from "../sandbox/commit.js";
import { treePath } from "../sandbox/record.js";
import { clip, firstLine } from "../text/text.js";
import { createVerifier, type Verifier } from "../verify/verifier.js";
import { setAsideHookFiles } from "./agent/hook-files/set-aside.js";
import { WorkClock } from "./clock.js";
import type { Frontend, Person } from "./frontend.js";
import type { RunHooks } from "./hooks.js";
import type { Plan } from "./plan/plan.js";
import type { RunOptions } from "./setup/new-run.js";

import { commitForRun, dropRemovedSecrets, followBranch } from "./work/commit.js";

const EVENT_CHARACTERS = 4000;

type Question<T> = (person: Person, signal: AbortSignal) => Promise<T>;

/** A run while this process owns it: what every step works with. */
export class ActiveRun extends RunRecorder {
  readonly #abort = new AbortController();
  /** The commit that `state.change` is about. */
  #measured: string | undefined;
  readonly signal: AbortSignal;
  readonly clock: WorkClock;
  /** Says when the verifier starts a check. */
  readonly checks = new EventEmitter<{ start: [] }>();
  readonly verifier: Verifier;
  /** The files with secrets that the agent could reach. Found while the run is prepared. */
  envFiles: string[] = [];
  /** Whether the user has been told that the agent may not read those files. */
  toldOfEnvFiles = false;

  constructor(
    repository: Repository,
    readonly plan: Plan,
    state: Run,
    readonly frontend: Frontend,
    readonly hooks: RunHooks,
    /** What this command may do at a usage limit instead of pausing. */
    readonly consent: Pick<RunOptions, "wait" | "allowExtraUsage">,
    readonly billing = frontend.account?.billing ?? findBilling(repository.root, repository.commonDir),
  ) {
    super(repository, state);
    // An error in finding who pays is reported when the run is prepared.
    billing.catch(() => {});
    this.signal = AbortSignal.any([frontend.signal, this.#abort.signal]);
    this.clock = new WorkClock(state.workedMs);
    this.verifier = createVerifier({
      repository,
      base: state.base.commit,
      checks: plan.checks,
      config: plan.config,
      protect: plan.protect,
      tree: treePath(repository, "checks", state.id),
      logDir: this.path("checks"),
      signal: this.signal,
      idleMs: state.limits.idleMs,
      onProgress: () => this.checks.emit("start"),
    });
  }

  get attended(): boolean {
    return this.frontend.person !== undefined;
  }

  /** A path in the run's own folder, which no agent can write. */
  path(...parts: string[]): string {
    return runPath(this.repository, this.state.id, ...parts);
  }

  snapshotPath(moment: Parameters<typeof snapshotPath>[2]): string {
    return snapshotPath(this.repository, this.state.id, moment);
  }

  override stage(...changes: RunChange[]): void {
    super.stage({ type: "updated", fields: { workedMs: this.clock.workedMs } }, ...changes);
  }

  /** Commits whatever the sandbox holds, and moves the run's head there. The user's own checkout is left alone. */
  async commit(message = "Continue by hand"): Promise<Snapshot> {
    const { state } = this;
    if (state.inPlace) return state.base;
    // A message's body is the developer's summary, which may repeat the ticket.
    const publishable = state.ticket?.withheld ? firstLine(message) : message;
    await setAsideHookFiles(this);
    const before = await tipOf(state.sandbox);
    await followBranch(state, before);
    const { allowLargeFiles } = this.plan.config;
    const tip = await commitForRun(state, redactSecrets(publishable), allowLargeFiles, before);
    // Only a later commit can take out a secret that an earlier one added.
    const snapshot = [tip.commit, state.base.commit].includes(state.head)
      ? tip
      : await dropRemovedSecrets(this, tip);
    this.stage({ type: "updated", fields: { head: snapshot.commit } });
    return snapshot;
  }

  async measureChange(): Promise<void> {
    const { head, base } = this.state;
    if (this.#measured === head) return;
    this.stage({ type: "updated", fields: { change: undefined } });
    this.#measured = undefined;
    if (head === base.commit) return;
    const change = await changeSize(this.repository.root, base.commit, head);
    this.stage({ type: "updated", fields: { change } });
    this.#measured = head;
  }

  emit(type: RunEvent["type"], text: string, round?: number): void {
    const isGuarded = keepsTicketFromOutput(this.state);
    if (isGuarded && (type === "say" || type === "tool")) return;
    // Only the first line: a reviewer's findings, below it, may quote the private ticket.
    const shown = isGuarded ? firstLine(text) : text;
    const event = {
      at: new Date().toISOString(),
      type,
      text: clip(redactSecrets(shown), EVENT_CHARACTERS),
      round,
    };
    // The front end shows the working time.
    this.stage();
    appendEvent(this.repository, this.state.id, event);
    this.frontend.onEvent(event, this.state);
  }

  /** Reports an agent's tool call by the first line of what it was about. */
  emitTool(tool: string, subject: string, round?: number): void {
    const detail = firstLine(redactSecrets(subject)).replaceAll(`${this.state.sandbox.worktree}/`, "");
    this.emit("tool", clip(`${tool} ${detail}`.trim(), 200), round);
  }

  abort(reason: Error): void {
    this.#abort.abort(reason);
  }

  /** Puts a question that the run cannot go on without; undefined when nobody is there. */
  async ask<T>(about: string, question: Question<T>): Promise<T | undefined> {
    if (this.attended) await notify(this, "waiting", about);
    return this.offer(question);
  }

  /** Gives the person a turn; undefined when nobody is there. */
  async offer<T>(question: Question<T>): Promise<T | undefined> {
    const { person } = this.frontend;
    if (!person) return undefined;
    this.record();
    const answer = await this.clock.excluding(() => question(person, this.signal));
    this.signal.throwIfAborted();
    return answer;
  }
}

const NOTIFY_MS = 10_000;

/** Runs the user's own command, unconfined. What happened reaches it only through variables. */
export async function notify(run: ActiveRun, outcome: string, reason: string): Promise<void> {
  const { notify: command } = run.plan.config;
  if (command === undefined) return;
  const { id, title, sandbox } = run.state;
  const { exitCode, output } = await supervise(["/bin/sh", "-c", command], {
    cwd: run.repository.root,
    env: {
      ...process.env,
      CST_RUN: id,
      CST_TASK: title,
      CST_BRANCH: sandbox.branch,
      CST_OUTCOME: outcome,
      CST_REASON: reason.slice(0, 2000),
    },
    signal: AbortSignal.timeout(NOTIFY_MS),
  });
  if (exitCode !== 0) run.emit("warn", `Your notify command failed: ${output.trim().slice(-300)}`);
}
