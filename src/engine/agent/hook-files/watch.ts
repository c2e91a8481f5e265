import { relative, resolve } from "node:path";
import { type CallEvent, type ClaudeCall, callClaude } from "../../../claude/call.js";
import type { CallEnding } from "../../../claude/ending.js";
import type { Session } from "../../../claude/session.js";
import { EDITING_TOOLS } from "../../../claude/tool-names.js";
import { writeScratch } from "../../../platform/files.js";
import type { ActiveRun } from "../../active-run.js";
import type { Role } from "../../plan/roles.js";
import { type CallNotes, changedSince, notesPath, setAsideHookFiles } from "./set-aside.js";
import { ShellNotes } from "./shell-notes.js";

type OwnHooks = Record<string, { matcher?: string; hooks: unknown[] }[] | undefined>;
type HookEvent = Extract<CallEvent, { type: "hook" }>;

/** Makes a call of Claude Code, then takes out of the sandbox whatever only the user's hooks wrote during it. */
export async function callWithoutHookFiles(
  run: ActiveRun,
  role: Role,
  call: ClaudeCall,
): Promise<CallEnding> {
  const { state, signal } = run;
  if (state.inPlace) return callClaude(call);
  await setAsideHookFiles(run);
  const { head: from, sandbox } = state;
  const before = await changedSince(sandbox.worktree, from);
  const readOnly = role.access === "read";
  const watch = new HookWatch(run, call, { version: 1, from, readOnly, own: before, spans: [] });
  const closing = () => watch.observe({ type: "closing", at: Date.now() });
  signal.addEventListener("abort", closing);
  try {
    return await callClaude({
      ...call,
      settings: watch.session.settings,
      onEvent(event) {
        watch.observe(event);
        call.onEvent(event);
      },
    });
  } finally {
    signal.removeEventListener("abort", closing);
    watch.end();
    const paths = await setAsideHookFiles(run);
    // A person's edits during the call are committed with the agent's, and a rewind must not take them for the run's.
    const editsByHand = [...(state.editsByHand ?? []), { on: from, paths }];
    if (paths.length > 0 && !readOnly) run.stage({ type: "updated", fields: { editsByHand } });
  }
}

/** Notes when the user's hooks run and which files the agent edits. The notes outlive a kill. */
class HookWatch {
  readonly session: Session;
  readonly #shell: ShellNotes;
  /** The hooks that have not ended, cst's own included. */
  readonly #running = new Map<string, HookEvent>();
  /** The hooks of a session's start are reported only once it is under way. */
  readonly #startedAt = Date.now();
  #closingAt: number | undefined;

  constructor(
    private readonly run: ActiveRun,
    session: Session,
    private readonly notes: CallNotes,
  ) {
    this.#shell = new ShellNotes(session.cwd);
    this.session = notes.readOnly ? session : this.#shell.addTo(session);
  }

  observe(event: CallEvent): void {
    const { notes, session } = this;
    if (event.type === "tool" && EDITING_TOOLS.includes(event.name)) {
      const path = String(event.input.file_path ?? event.input.notebook_path);
      notes.own.push(relative(session.cwd, resolve(session.cwd, path)));
      if (notes.spans.length > 0) this.#save();
    }
    if (event.type === "closing") this.#closingAt ??= event.at;
    if (event.type !== "hook") return;
    if (event.running)
      this.#running.set(
        event.id,
        event.name.startsWith("SessionStart") ? { ...event, at: this.#startedAt } : event,
      );
    else this.#running.delete(event.id);
    const open = notes.spans.find(({ to }) => to === undefined);
    const since = this.#usersHooksSince(open !== undefined);
    if (since !== undefined && !open) notes.spans.push({ from: since });
    else if (since === undefined && open) open.to = event.at;
    else return;
    this.#shell.holdCommands(!open);
    this.#save();
  }

  end(): void {
    if (this.#closingAt) this.notes.exit = { from: this.#closingAt, to: Date.now() };
    for (const span of this.notes.spans) span.to ??= Date.now();
    this.#save();
  }

  /** Claude Code does not say whose a hook is, so the user's are those beyond the number that cst has set. */
  #usersHooksSince(alreadyFound: boolean): number | undefined {
    const running = [...this.#running.values()];
    const isUsers = ({ name }: HookEvent) =>
      running.filter((other) => other.name === name).length > this.#ownCount(name);
    return alreadyFound || running.some(isUsers) ? running[0]?.at : undefined;
  }

  /** `name` is an event and its subject, as in `PreToolUse:Bash`. */
  #ownCount(name: string): number {
    const [event = "", subject = ""] = name.split(":");
    return ((this.session.settings.hooks as OwnHooks | undefined)?.[event] ?? [])
      .filter(({ matcher = "*" }) => matcher === "*" || matcher.split("|").includes(subject))
      .flatMap(({ hooks }) => hooks).length;
  }

  #save(): void {
    writeScratch(notesPath(this.run), JSON.stringify(this.notes));
  }
}
