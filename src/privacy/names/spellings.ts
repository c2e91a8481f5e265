import { slugify } from "../../text/text.js";
import { foldedName } from "./letters.js";

/** A shorter name is replaced only as a whole word: `art` is in too many others. */
export const SHORTEST_INFIX = 4;

export function needsWholeWord(name: string): boolean {
  const key = foldedName(name);
  // Scripts without case mostly write no spaces either.
  return key.length < SHORTEST_INFIX && !/\p{Lo}/u.test(key);
}

const NOT_ASCII = /\P{ASCII}/gu;

/** HTML names an accented letter after its plain one and its accent: `&uuml;`. */
const ACCENT_NAMES: Record<string, string> = {
  "\u0300": "grave",
  "\u0301": "acute",
  "\u0302": "circ",
  "\u0303": "tilde",
  "\u0308": "uml",
  "\u030a": "ring",
  "\u0327": "cedil",
};

function namedEntity(letter: string): string {
  const [plain, accent = ""] = letter.normalize("NFD");
  const name = ACCENT_NAMES[accent];
  return name ? `&${plain}${name};` : letter;
}

/** A term, and the spellings of it that differ by more than case, accents and separators. */
export function spellingsOf(term: string): string[] {
  const others = /[^aeiou\W\d]y$/i.test(term)
    ? [`${term.slice(0, -1)}${term.endsWith("Y") ? "IES" : "ies"}`]
    : [];
  if (term.search(NOT_ASCII) !== -1) {
    const bytes = (letter: string, write: (byte: number) => string) =>
      [...Buffer.from(letter)].map(write).join("");
    for (const form of new Set([term, term.toLowerCase(), term.toUpperCase()])) {
      others.push(
        form,
        form.normalize("NFC"),
        form.normalize("NFD"),
        // In a URL, in git's quoted paths and in JSON that was kept to ASCII.
        form.replace(NOT_ASCII, (letter) => bytes(letter, (byte) => `%${byte.toString(16)}`)),
        form.replace(NOT_ASCII, (letter) => bytes(letter, (byte) => `\\${byte.toString(8)}`)),
        form.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
        // In HTML and XML.
        form.replace(NOT_ASCII, namedEntity),
        form.replace(NOT_ASCII, (letter) => `&#${letter.codePointAt(0)};`),
        form.replace(NOT_ASCII, (letter) => `&#x${letter.codePointAt(0)?.toString(16)};`),
      );
    }
    // In cst's branch names, and in Claude Code's project folders.
    others.push(slugify(term, term.length * 4), term.replace(NOT_ASCII, "-"));
  }
  const keys = new Set([foldedName(term)]);
  const isNew = (key: string) => key.length >= SHORTEST_INFIX && !keys.has(key) && keys.add(key);
  return [term, ...others.filter((other) => isNew(foldedName(other)))];
}
