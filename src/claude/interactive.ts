import { join } from "node:path";
import { writeScratch } from "../platform/files.js";
import { readText } from "../platform/read-text.js";
import type { TerminalSession } from "../platform/terminal.js";
import { isRecord, parseJson } from "../text/json.js";
import { findClaude, STAY_IN_FOREGROUND } from "./program.js";
import { type Session, sessionArguments, sessionEnvironment, settingsArguments } from "./session.js";
import { confirmSettings } from "./settings/confirm.js";
import { mergeSettings } from "./settings/merge.js";
import { askForReport } from "./settings/read.js";

/** The real Claude Code, with its own interface. `message` must be cst's own text, as it expands `@paths`. */
export function terminalSession(
  session: Session,
  title: string,
  message: string | undefined,
): TerminalSession {
  const noteStart = {
    type: "command",
    command: "/bin/sh",
    args: ["-c", '{ cat; echo; } >> "$0"', startsFile(session)],
  };
  writeScratch(startsFile(session), "");
  const settings = mergeSettings(session.settings, {
    env: STAY_IN_FOREGROUND,
    hooks: { SessionStart: [{ hooks: [noteStart] }] },
  });
  return {
    title,
    argv: [
      findClaude(),
      ...sessionArguments({ ...session, settings }),
      // Without a mode it starts in `auto`, where a model decides what is allowed.
      ...[`--name=${title}`, "--permission-mode", "acceptEdits"],
      ...(message === undefined ? [] : ["--", message]),
    ],
    cwd: session.cwd,
    env: sessionEnvironment(session),
  };
}

/** An interactive session cannot be asked for its settings, so a headless copy without hooks is asked. */
export async function confirmTerminalSession(session: Session): Promise<void> {
  const probe = { ...session, settings: { ...session.settings, disableAllHooks: true } };
  const report = await askForReport(session.cwd, settingsArguments(probe), sessionEnvironment(session));
  confirmSettings(report, session.settings);
}

/** The conversations that a terminal session has held so far: `/clear` and `/resume` each switch to another. */
export function conversationsOf(session: Session): { id: string; resumed: boolean }[] {
  return (readText(startsFile(session)) ?? "")
    .split("\n")
    .map((line) => parseJson(line))
    .filter(isRecord)
    .map(({ session_id, source }) => ({ id: String(session_id), resumed: source === "resume" }));
}

function startsFile({ scratchDir }: Session): string {
  return join(scratchDir, "conversations.jsonl");
}
