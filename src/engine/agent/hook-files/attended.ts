import { rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type HookRun, hookLogFolder, tailHookRuns } from "../../../claude/hook-log.js";
import type { Session } from "../../../claude/session.js";
import { EDITING_TOOLS } from "../../../claude/tool-names.js";
import { writeScratch } from "../../../platform/files.js";
import { packagePath } from "../../../platform/paths.js";
import { lastChange } from "../../../platform/real-path.js";
import type { ActiveRun } from "../../active-run.js";
import { type CallNotes, changedSince, isWithin, notesPath, setAsideHookFiles } from "./set-aside.js";
import { ShellNotes } from "./shell-notes.js";

/** A person may well save a file while a slow hook runs, so only its first and last moments count as the hook's. */
const HOOK_EDGE_MS = 1000;

/** Notes who writes which file during a conversation: the agent, the user's hooks, or else the person. */
export class ConversationFiles {
  readonly session: Session;
  readonly #readHookRuns: () => void;
  readonly #spans: CallNotes["spans"] = [];
  readonly #edited = new Set<string>();
  /** Each time at which a changed file was found to have been written. */
  readonly #writes = new Map<string, Set<number>>();

  constructor(
    private readonly run: ActiveRun,
    session: Session,
  ) {
    this.session = new ShellNotes(session.cwd).addTo(session);
    this.#readHookRuns = tailHookRuns(session, (hook) => this.#noteHook(hook));
  }

  noteTool(tool: string, subject: string): void {
    const { cwd } = this.session;
    if (EDITING_TOOLS.includes(tool)) this.#edited.add(relative(cwd, resolve(cwd, subject)));
  }

  /** Saves what is known so far, so that it outlives a kill. */
  async look(): Promise<void> {
    const { cwd } = this.session;
    const from = this.run.state.head;
    for (const file of await changedSince(cwd, from))
      this.#writes.set(file, (this.#writes.get(file) ?? new Set<number>()).add(lastChange(join(cwd, file))));
    this.#readHookRuns();
    const spans = this.#spans;
    const isHooksTime = (time: number) => spans.some((span) => isWithin(span, time));
    const others = [...this.#writes].flatMap(([file, times]) => ([...times].every(isHooksTime) ? [] : file));
    const own = [...this.#edited, ...others];
    const notes: CallNotes = { version: 1, from, readOnly: false, attended: true, own, spans };
    writeScratch(notesPath(this.run), JSON.stringify(notes));
  }

  async end(): Promise<void> {
    // The log holds whatever the hooks printed.
    rmSync(hookLogFolder(this.session), { recursive: true, force: true });
    await setAsideHookFiles(this.run);
  }

  #noteHook({ line, from, to }: HookRun): void {
    const isCsts = [this.session.scratchDir, packagePath("dist")].some((path) => line.includes(path));
    if (isCsts) return;
    this.#spans.push({ from, to: Math.min(to, from + HOOK_EDGE_MS) });
    if (to > from + HOOK_EDGE_MS) this.#spans.push({ from: to - HOOK_EDGE_MS, to });
  }
}
