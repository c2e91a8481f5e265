import { basename } from "node:path";
import { MAIN } from "../api/timeline.js";

/** `main`, or the id of the subagent whose file this is. */
export function threadIdOf(path: string): string {
  return /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1] ?? MAIN;
}

/** Names one part of one line, so that a search hit can be found in a session's index. */
export function anchorOf(path: string, { offset, part }: { offset: number; part: number }): string {
  return `${threadIdOf(path)}.${offset}.${part}`;
}
