import { type Fields, fields, list, mirroredLine } from "../fields.js";
import { type Part, partsOf } from "../session/parts.js";
import { readBlocks, recordOf, yieldIfBusy } from "../session/read-lines.js";
import type { SearchPattern } from "./pattern.js";

export interface Match {
  offset: number;
  record: Fields;
  /** Set when the line repeats one of this subagent's. */
  mirrors?: string;
  part: Part;
  /** Which of the line's parts it is. */
  index: number;
  text: string;
  found: RegExpExecArray;
}

/**
 * Calls `onMatch` for each part of a transcript that holds the text. Only lines whose bytes could
 * hold it are parsed. Gives the number of those that were not JSON.
 */
export async function scanFile(
  path: string,
  pattern: SearchPattern,
  onMatch: (match: Match) => void,
  signal?: AbortSignal,
): Promise<number> {
  let malformed = 0;
  for (const { bytes, offset } of readBlocks(path)) {
    const block = bytes.toString("latin1");
    for (let from = 0; from < block.length; ) {
      pattern.bytes.lastIndex = from;
      const candidate = pattern.bytes.exec(block);
      if (!candidate) break;
      const start = Math.max(from, block.lastIndexOf("\n", candidate.index) + 1);
      from = block.indexOf("\n", start) + 1 || block.length;
      const line = bytes.subarray(start, from);
      const record = recordOf(line);
      if (!record && line.toString().trim()) malformed++;
      for (const match of matchesIn(record ?? {}, offset + start, pattern)) onMatch(match);
    }
    await yieldIfBusy();
    if (signal?.aborted) break;
  }
  return malformed;
}

function matchesIn(outer: Fields, offset: number, pattern: SearchPattern): Match[] {
  const mirror = mirroredLine(outer);
  const record = mirror?.record ?? outer;
  return (partsOf(record) ?? []).flatMap((part, index) => {
    for (const text of part.input ? stringsIn(part.input) : [part.text]) {
      const found = pattern.text.exec(text);
      if (found) return [{ offset, record, mirrors: mirror?.agent, part, index, text, found }];
    }
    return [];
  });
}

function stringsIn(input: Fields): string[] {
  const strings: string[] = [];
  const values: unknown[] = [input];
  for (const value of values) {
    if (typeof value === "string") strings.push(value);
    else for (const inner of [...list(value), ...Object.values(fields(value))]) values.push(inner);
  }
  return strings;
}
