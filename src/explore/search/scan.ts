import { literally } from "../../text/text.js";
import { type Fields, fields, list, mirroredLine } from "../fields.js";
import { type Part, partsOf } from "../session/parts.js";
import { readBlocks, recordOf, yieldIfBusy } from "../session/read-lines.js";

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

/** Text to look for, as it is in a parsed string and as it may be in a file's bytes. */
export interface SearchPattern {
  text: RegExp;
  /** A quick prefilter, run on a file's bytes read as Latin-1. It may match too much, never too little. */
  bytes: RegExp;
}

const SHORT_ESCAPES: Record<string, string> = {
  '"': '"',
  "\\": "\\",
  "/": "/",
  "\b": "b",
  "\f": "f",
  "\n": "n",
  "\r": "r",
  "\t": "t",
};
/** The prefilter needs only enough of the text to be selective. */
const PREFILTER_CHARACTERS = 48;

export function searchPatternFor(query: string, matchCase = false): SearchPattern {
  const characters = [...query].slice(0, PREFILTER_CHARACTERS);
  return {
    text: new RegExp(literally(query), matchCase ? "" : "i"),
    bytes: new RegExp(characters.map(spellings).join(""), "gi"),
  };
}

/** Every way in which JSON can write a character, in either case. */
function spellings(character: string): string {
  // No JSON writer escapes these, and a plain literal lets the engine skip ahead.
  if (/^[\w ]$/.test(character)) return character;
  const lower = character.toLowerCase();
  const cases = new Set([character, lower, character.toUpperCase(), ...(/[σς]/.test(lower) ? "σς" : "")]);
  const ways = [...cases].flatMap((variant) => [
    literal(variant < "\x80" ? variant.toLowerCase() : variant),
    variant.replace(/[\s\S]/g, (unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  ]);
  const short = SHORT_ESCAPES[character];
  if (short) ways.push(literal(`\\${short}`));
  return `(?:${[...new Set(ways)].join("|")})`;
}

function literal(text: string): string {
  return Buffer.from(text).toString("hex").replace(/../g, "\\x$&");
}
