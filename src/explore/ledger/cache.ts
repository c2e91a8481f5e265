import { userPath } from "../../platform/paths.js";
import { nameOfRoot, readSealed, writeSealed } from "./sealed.js";

/** The state of a transcript when it was last read, and which entry of the history that gave. */
export type Mark = [
  ino: number,
  size: number,
  mtimeMs: number,
  month: string,
  offset: number,
  digest: string,
];

/** Raise this when the reader learns to count something new: every transcript is then read again. */
const VERSION = 2;

/** By transcript name. Without a sound cache there are none, and everything is read again. */
export function loadMarks(root: string): Map<string, Mark> {
  const file = readSealed<[string, Mark][]>(cachePath(root), VERSION);
  return new Map(file.state === "sound" ? file.value : []);
}

export function saveMarks(root: string, marks: [string, Mark][]): Promise<void> {
  return writeSealed(cachePath(root), VERSION, marks);
}

function cachePath(root: string): string {
  return userPath("cache", "ledger", `${nameOfRoot(root)}.jsonl`);
}
