import { literally } from "../../text/text.js";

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
