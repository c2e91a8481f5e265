/** What `fold` gives for a combining accent, and for anything that is no part of a word. */
export const MARK = 1;
export const GAP = 2;

const folded = new Uint16Array(0x10000);

/** A UTF-16 unit without its case and accent. */
export function fold(unit: number): number {
  return folded[unit] || learn(unit);
}

/** What all spellings of a name have in common: its letters and digits, folded. */
export function foldedName(name: string): string {
  const units = name.split("").map((unit) => fold(unit.charCodeAt(0)));
  return String.fromCharCode(...units.filter((unit) => unit > GAP));
}

const WORD =
  /(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])|(?:\p{Lu}\p{M}*)?\p{Ll}[\p{Ll}\p{M}]*|\p{N}+|[\p{L}\u{10000}-\u{10ffff}][\p{Lo}\p{Lm}\p{M}]*/gu;

/** `parseHTTPHeader2` is parse, HTTP, Header and 2. */
export function wordsOf(name: string): string[] {
  return name.match(WORD) ?? [];
}

const WORD_EDGE =
  /(?<![\p{L}\p{N}])|(?![\p{L}\p{N}])|(?<=\p{Ll})(?=\p{Lu})|(?=\p{Lu}\p{Ll})|(?<=\p{N})(?!\p{N})|(?<!\p{N})(?=\p{N})|(?<=[\p{Lo}\p{Lm}])|(?=[\p{Lo}\p{Lm}])|(?<=\\[nrt]|%[0-9A-F]{2}|\[[\d;]{0,20}m)/uy;

/** Whether a word can begin or end before `index`: also after `\n`, `%2F` or a terminal's colour code. */
export function isWordEdge(text: string, index: number): boolean {
  WORD_EDGE.lastIndex = index;
  return WORD_EDGE.test(text);
}

function learn(unit: number): number {
  const letter = String.fromCharCode(unit);
  let result = GAP;
  if (/\p{M}/u.test(letter)) result = MARK;
  else if (/[\p{L}\p{N}\p{Cs}]/u.test(letter)) {
    const bare = letter.normalize("NFKD").replace(/\p{M}/gu, "");
    const forms = [bare.toUpperCase().toLowerCase(), bare.toLowerCase(), letter];
    result = forms.find((form) => form.length === 1)?.charCodeAt(0) ?? unit;
  }
  folded[unit] = result;
  return result;
}
