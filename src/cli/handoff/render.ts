import { type HandoffStatus, MEND_UNKNOWN, STATES } from "../../core/handoff-status.js";
import type { Archived } from "../../handoff/archive.js";
import type { MaybeText } from "../../text/text.js";
import { printable, style } from "../style.js";

const COLOURS = {
  "suggest-investigating": "cyan",
  "ready-for-suggest": "cyan",
  "ready-for-debug": "cyan",
  "debug-in-progress": "cyan",
  "debug-complete": "green",
  "needs-suggest": "yellow",
  "no-handoff": "dim",
  unknown: "red",
} as const;

interface Progress {
  status: HandoffStatus;
  next: string;
  problem?: string | null;
}

/** What happened, then where the work stands and the command to run next. */
export function renderHandoffProgress({ status, next, problem }: Progress, ...lines: MaybeText[]): string {
  return [
    ...lines.flatMap((line) => (line ? printable(line) : [])),
    `${style[COLOURS[status]].bold(status)}: ${printable(problem ?? STATES[status].meaning)}`,
    status === "unknown" ? MEND_UNKNOWN : `Next: ${style.bold(printable(next))}`,
  ].join("\n");
}

export function archivedLine(what: string, archived: Archived | null): string | null {
  return archived && `Archived ${what}. To bring it back: cst handoff archives ${archived.id} --restore`;
}
