import { statSync } from "node:fs";
import { LineSplitter } from "./lines.js";
import { readSpan } from "./read-span.js";

/** Gives a function that reports the whole lines that a file has gained since the last time, if it is there. */
export function tailFile(path: string, onLine: (line: string) => void): () => void {
  const lines = new LineSplitter(onLine);
  let offset = 0;
  return () => {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= offset) return;
    const gained = readSpan(path, { offset, length: size - offset });
    offset += gained.length;
    lines.push(gained);
  };
}
