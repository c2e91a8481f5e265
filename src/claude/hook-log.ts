import { join } from "node:path";
import { writeScratch } from "../platform/files.js";
import { tailFile } from "../platform/tail-file.js";
import type { TerminalSession } from "../platform/terminal.js";
import type { Session } from "./session.js";
import type { Settings } from "./settings/report.js";

export interface HookRun {
  /** The log's line on its end, which mostly names the command. */
  line: string;
  from: number;
  to: number;
}

const FINISHED = /^\S+ \S+ "?Hooks: .*\] finished with status \S+ \((\d+)ms\)"?$/;
/** The log gives no duration for async hooks and for those at the session's end. The group pairs these two lines. */
const BEGAN =
  /^\S+ \S+ (?:Hooks: Registering async hook|Getting matching hook commands for) (async_hook_\d+|SessionEnd)/;
const ENDED = /^\S+ \S+ "?(?:Hooks: )?(async_hook_\d+(?= \()|SessionEnd(?=:))/;
/** An async hook is at work by the time that it is registered. */
const HEAD_START_MS = 50;

/** Whether the user's settings bring hooks, or plugins that may have some. */
export function mayHaveHooks({ hooks, enabledPlugins }: Settings): boolean {
  return [hooks, enabledPlugins].some((entries) => Object.keys(entries ?? {}).length > 0);
}

/** An interactive Claude Code tells of its hooks only in its debug log, which this turns on. */
export function withHookLog(terminal: TerminalSession, session: Session): TerminalSession {
  const file = logFile(session);
  writeScratch(file, "", 0o600);
  return {
    ...terminal,
    argv: terminal.argv.toSpliced(1, 0, "--debug-file", file),
    env: { ...terminal.env, CLAUDE_CODE_DEBUG_LOG_LEVEL: "verbose" },
  };
}

/** Gives a function that reads on in that log, and reports the hooks that have ended. */
export function tailHookRuns(session: Session, onRun: (run: HookRun) => void): () => void {
  const starts = new Map<string | undefined, number>();
  return tailFile(logFile(session), (line) => {
    const time = Date.parse(line.slice(0, line.indexOf(" ")));
    const began = BEGAN.exec(line)?.[1];
    if (began) starts.set(began, time - HEAD_START_MS);
    const durationMs = FINISHED.exec(line)?.[1];
    const from = durationMs ? time - Number(durationMs) : starts.get(ENDED.exec(line)?.[1]);
    if (from) onRun({ line, from, to: time });
  });
}

export function hookLogFolder({ scratchDir }: Session): string {
  return join(scratchDir, "debug");
}

function logFile(session: Session): string {
  return join(hookLogFolder(session), "claude.log");
}
