import prettyMs from "pretty-ms";
import { AccountError } from "../../claude/account-errors.js";
import { findBilling } from "../../claude/billing.js";
import { WorkClock } from "../../engine/clock.js";
import { endingFor } from "../../engine/drive.js";
import type { Frontend } from "../../engine/frontend.js";
import { type EndingCode, succeeded } from "../../evidence/outcome.js";
import { type Halt, halt } from "../../runs/halt.js";
import type { RunEvent } from "../../runs/log.js";
import { type Receipt, receiptOf } from "../../runs/receipt.js";
import type { Ending, Run } from "../../runs/schema.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { resumeRun, startRun } from "../runs.js";
import { BatchAccount } from "./budget.js";
import { baseAfter } from "./needs.js";
import { actionFor, type Batch } from "./open.js";
import { notStarted, type TaskReceipt } from "./receipt.js";
import { requestFor, type Task } from "./tasks.js";

export interface BatchFrontend {
  onEvent(task: Task, event: RunEvent, run: Run): void;
  /** A task that this command worked on has ended. */
  onEnded(receipt: TaskReceipt): void;
  signal: AbortSignal;
}

/** Endings that every other task would meet too. */
const PAUSE_THE_BATCH: EndingCode[] = ["usage-limit", "extra-usage", "account", "not-logged-in", "disk-full"];

/** Takes each task as far as it can go, and gives their receipts in the file's order. */
export async function runBatch(batch: Batch, frontend: BatchFrontend): Promise<TaskReceipt[]> {
  const { maxTimeMs = Number.POSITIVE_INFINITY } = batch.common.limits ?? {};
  const overdue = new AbortController();
  const clock = new WorkClock(0);
  clock.start();
  // Worded only when it is reached, as the limit may be infinite.
  const reason = () => `The batch's time limit of ${prettyMs(maxTimeMs)} was reached.`;
  const release = clock.limit(maxTimeMs, () =>
    overdue.abort(halt("paused", "time-limit", reason(), { batchLimit: true })),
  );
  const signal = AbortSignal.any([frontend.signal, overdue.signal]);
  return new BatchRun(batch, { ...frontend, signal }).run().finally(release);
}

class BatchRun {
  readonly #receipts = new Map<Task, TaskReceipt>();
  readonly #aborts = new Set<AbortController>();
  #account: BatchAccount | undefined;
  /** Why no further task starts. */
  #pause: Ending | undefined;
  #setUpFault: CstError | undefined;
  #hasRun = false;

  constructor(
    private readonly batch: Batch,
    private readonly frontend: BatchFrontend,
  ) {}

  async run(): Promise<TaskReceipt[]> {
    const { batch, frontend } = this;
    const waiting = new Set<Task>();
    for (const task of batch.tasks) {
      const earlier = batch.earlier.get(task.key);
      if (earlier && actionFor(batch, task) === "skip") this.#record(task, earlier.receipt);
      else waiting.add(task);
    }
    if (waiting.size > 0) {
      const billing = findBilling(batch.repository.root, batch.repository.commonDir);
      await billing;
      batch.rememberTasks();
      const account = new BatchAccount(billing, batch.budgetUsd, batch.spentUsd);
      this.#account = account;
      frontend.signal.addEventListener("abort", () => {
        for (const abort of this.#aborts) abort.abort(frontend.signal.reason);
      });
      await this.#schedule(waiting, account);
    }
    if (this.#setUpFault && !this.#hasRun) throw this.#setUpFault;
    return batch.tasks.map((task) => this.#receiptOf(task));
  }

  async #schedule(waiting: Set<Task>, account: BatchAccount): Promise<void> {
    const working = new Set<Promise<void>>();
    for (;;) {
      for (const task of waiting) {
        if (working.size >= this.batch.jobs) break;
        if (!task.needs.every((need) => succeeded(this.#receipts.get(need)?.outcome))) continue;
        if (this.#obstacle(task)) continue;
        waiting.delete(task);
        const job: Promise<void> = this.#attempt(task, account).finally(() => working.delete(job));
        working.add(job);
      }
      if (working.size === 0) return;
      await Promise.race(working);
    }
  }

  #obstacle(task: Task): Ending | undefined {
    const { aborted, reason } = this.frontend.signal;
    if (aborted) return (reason as Halt).ending;
    const budget = this.#account?.budget();
    // Publishing and accepting tests call no model.
    const earlier = this.batch.earlier.get(task.key)?.receipt;
    const isFree =
      succeeded(earlier?.outcome) || earlier?.code === "tests-changed" || earlier?.code === "publish-failed";
    return this.#pause ?? (budget && budget.leftUsd <= 0 && !isFree ? budget.exhausted.ending : undefined);
  }

  async #attempt(task: Task, account: BatchAccount): Promise<void> {
    const abort = new AbortController();
    this.#aborts.add(abort);
    let followed: Run | undefined;
    const onEvent = (event: RunEvent, run: Run) => {
      followed = run;
      account.follow(run);
      this.frontend.onEvent(task, event, run);
    };
    let receipt: TaskReceipt;
    try {
      const run = await this.#work(task, { onEvent, account, signal: abort.signal });
      this.#hasRun = true;
      receipt = this.#record(task, receiptOf(this.batch.repository, run), run.ending);
    } catch (error) {
      receipt = this.#recordEnding(task, this.#endingFor(task, abort.signal.reason ?? error));
    }
    this.#aborts.delete(abort);
    if (followed) account.settle(followed);
    const { code, reason } = receipt;
    const [hint, resetsAt] = [receipt.hint ?? undefined, receipt.resetsAt ?? undefined];
    // The account also refuses a model that does not exist, which may be this task's alone.
    const isOwnModel =
      code === "account" && !account.refusal && (task.entry.model ?? task.entry.composition) !== undefined;
    if (PAUSE_THE_BATCH.includes(code) && !isOwnModel)
      this.#pause ??= { outcome: "paused", code, reason, hint, resetsAt };
    this.frontend.onEnded(receipt);
  }

  async #work(task: Task, frontend: Frontend): Promise<Run> {
    const { repository, common, earlier, base } = this.batch;
    const request = requestFor(task, common);
    const id = earlier.get(task.key)?.receipt.run;
    if (id) return resumeRun(repository, id, request, frontend);
    const needs = task.needs.map((need) => ({
      receipt: this.#receiptOf(need),
      mergedAt: earlier.get(need.key)?.mergedAt,
    }));
    const target = common.pr === false ? undefined : this.#targetOf(task);
    const start = await baseAfter(repository, base, needs, target);
    return startRun(repository, { ...request, base: start }, frontend);
  }

  /** The branch that the first pull request below a task goes to. */
  #targetOf(task: Task): string | undefined {
    const [need] = task.needs;
    return need && (this.#targetOf(need) ?? this.#receipts.get(need)?.pullRequest?.target);
  }

  #endingFor(task: Task, error: unknown): Ending {
    const ending = endingFor(error);
    if (!(error instanceof CstError) || error instanceof AccountError) return ending;
    const { issue, checks, composition, model } = task.entry;
    const isOwn =
      issue ?? checks ?? composition ?? model ?? task.needs[0] ?? this.batch.earlier.get(task.key);
    if (error.exitCode === 2 && !isOwn) {
      this.#setUpFault ??= error;
      this.#pause ??= { ...ending, outcome: "paused" };
    }
    return ending;
  }

  /** For a task that never got its turn, says why. */
  #receiptOf(task: Task): TaskReceipt {
    const known = this.#receipts.get(task);
    if (known) return known;
    const earlier = this.batch.earlier.get(task.key);
    if (earlier) return this.#record(task, earlier.receipt);
    const unmet = task.needs
      .map((need) => this.#receiptOf(need))
      .filter(({ outcome }) => !succeeded(outcome));
    const obstacle = unmet.length === 0 && this.#obstacle(task);
    if (obstacle) return this.#recordEnding(task, obstacle);
    const isStuck = unmet.some(({ outcome }) => outcome === "failed" || outcome === "blocked");
    const reason = `It needs ${someOf(unmet.map(({ name, outcome }) => `${name} (${outcome})`))}.`;
    return this.#recordEnding(task, {
      outcome: isStuck ? "blocked" : "paused",
      code: "needs-unfinished",
      reason,
    });
  }

  #recordEnding(task: Task, ending: Ending): TaskReceipt {
    const earlier = this.batch.earlier.get(task.key)?.receipt;
    const { outcome, code, reason, hint = null } = ending;
    const receipt = earlier ? { ...earlier, outcome, code, reason, hint } : notStarted(task, ending);
    return this.#record(task, receipt, ending);
  }

  #record(task: Task, own: Receipt | ReturnType<typeof notStarted>, ending?: Ending): TaskReceipt {
    const needs = task.needs.map(({ name }) => name);
    const { size: batchSize, key: batchKey } = this.batch;
    const receipt = { name: task.name, ...own, needs, batchSize, batchKey, batchLimit: ending?.batchLimit };
    this.#receipts.set(task, receipt);
    return receipt;
  }
}
