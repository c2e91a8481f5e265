import { fold, foldedName, GAP, isWordEdge, MARK, wordsOf } from "./letters.js";
import { needsWholeWord } from "./spellings.js";

/** One word of a listed name: the listed word in lower case, and where the text has it. */
type OnWord = (word: string, start: number, end: number) => void;

interface Name {
  words: { word: string; letters: number }[];
  wholeWord: boolean;
}

/**
 * What may stand between two words of a name, besides the name's own punctuation: what joins them in code, what
 * begins the next line of a comment, Markdown's emphasis, and a word processor's spaces, dashes and quotes.
 */
const SEPARATORS = " _-./\\:+\t\r\n#*>`'\"\u00a0\u2009\u202f\u2010\u2011–—‘’“”";
const LONGEST_GAP = 32;

/** One character as a URL, JSON or markup escapes it, or a terminal's colour code. */
const ESCAPE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code begins with one
  /%(?<url>[0-7][\da-f])|\\u(?<json>[\da-f]{4})|&#x(?<hex>[\da-f]{1,4});|&#(?<decimal>\d{1,5});|&(?<entity>[a-z]{2,5});|(?<colour>\x1b\[[\d;]*[mK])/iy;
const ENTITIES = new Map(
  Object.entries({
    amp: "&",
    apos: "'",
    quot: '"',
    nbsp: " ",
    lsquo: "‘",
    rsquo: "’",
    ndash: "–",
    mdash: "—",
  }),
);

/** Finds names in any casing and with any separators, in time that does not depend on their number. */
export class NameMatcher {
  /** A trie over folded letters. Each edge is three slots of an open hash table: from, letter, to. */
  readonly #edges: Int32Array;
  readonly #mask: number;
  readonly #names: (Name | undefined)[] = [undefined];
  /** The separators allowed after a node, where one of a name's words ends there. */
  readonly #gaps: (string | undefined)[] = [undefined];
  /** Where each letter of the match in hand stands in the text. */
  readonly #places: number[] = [];

  /** Of names that differ only in case and separators, the first decides how words are split. */
  constructor(names: readonly string[]) {
    const letters = names.reduce((total, name) => total + name.length, 1);
    this.#mask = 2 ** Math.ceil(Math.log2(letters * 2)) - 1;
    this.#edges = new Int32Array((this.#mask + 1) * 3);
    for (const name of names) this.#add(name);
  }

  /** Reports the words of each name in the text, leftmost and longest first, and counts the names. */
  scan(text: string, onWord: OnWord): number {
    let count = 0;
    for (let index = 0; index < text.length; ) {
      const name = fold(text.charCodeAt(index)) > GAP ? this.#longestAt(text, index) : undefined;
      if (!name) {
        index++;
        continue;
      }
      count++;
      let first = 0;
      for (const { word, letters } of name.words) {
        index = (this.#places[first + letters - 1] ?? 0) + 1;
        while (index < text.length && fold(text.charCodeAt(index)) === MARK) index++;
        onWord(word, this.#places[first] ?? 0, index);
        first += letters;
      }
    }
    return count;
  }

  #longestAt(text: string, start: number): Name | undefined {
    let longest: Name | undefined;
    let node = 0;
    let depth = 0;
    // Split where the listed name is not, as `acmecorp` is in `acme_corp`.
    let split = false;
    for (let index = start; index < text.length; index++) {
      let letter = fold(text.charCodeAt(index));
      if (letter === MARK) continue;
      if (letter === GAP) {
        const allowed = this.#gaps[node];
        if (allowed !== undefined) index = skipGap(text, index, allowed);
        else if (depth > 1 && " _-".includes(text.charAt(index++))) split = true;
        else break;
        if (index >= text.length) break;
        letter = fold(text.charCodeAt(index));
      }
      node = this.#edges[this.#slot(node, letter) + 2] ?? 0;
      if (node === 0) break;
      this.#places[depth++] = index;
      const name = this.#names[node];
      if (name && (!(split || name.wholeWord) || standsAlone(text, start, index + 1))) longest = name;
    }
    return longest;
  }

  #slot(node: number, letter: number): number {
    for (let hash = Math.imul(node, 40503) + letter; ; hash++) {
      const slot = (hash & this.#mask) * 3;
      const edges = this.#edges;
      if (edges[slot + 2] === 0 || (edges[slot] === node && edges[slot + 1] === letter)) return slot;
    }
  }

  #add(name: string): void {
    const words = wordsOf(name).map((word) => ({
      word: word.toLowerCase(),
      key: foldedName(word.toLowerCase()),
    }));
    const punctuation = name.replace(/[\p{L}\p{N}\p{M} _-]/gu, "");
    let node = 0;
    for (const { key } of words) {
      if (node !== 0) this.#gaps[node] = (this.#gaps[node] ?? SEPARATORS) + punctuation;
      for (let index = 0; index < key.length; index++) node = this.#grow(node, key.charCodeAt(index));
    }
    this.#names[node] ??= {
      words: words.filter(({ key }) => key).map(({ word, key }) => ({ word, letters: key.length })),
      wholeWord: needsWholeWord(name),
    };
  }

  #grow(node: number, letter: number): number {
    const slot = this.#slot(node, letter);
    if (this.#edges[slot + 2] === 0) {
      this.#edges.set([node, letter, this.#names.length], slot);
      this.#names.push(undefined);
      this.#gaps.push(undefined);
    }
    return this.#edges[slot + 2] ?? 0;
  }
}

function skipGap(text: string, start: number, allowed: string): number {
  let index = start;
  while (index < text.length && index - start < LONGEST_GAP) {
    const escaped = escapeAt(text, index);
    if (escaped && allowed.includes(escaped.character)) index += escaped.length;
    else if (allowed.includes(text.charAt(index))) index++;
    else break;
  }
  return index;
}

function escapeAt(text: string, index: number): { character: string; length: number } | undefined {
  ESCAPE.lastIndex = index;
  const match = ESCAPE.exec(text);
  if (!match?.groups) return undefined;
  const { url, json, hex, decimal, entity, colour } = match.groups;
  const code = decimal ? Number(decimal) : Number.parseInt(url ?? json ?? hex ?? "", 16);
  const character = colour ? " " : entity ? ENTITIES.get(entity.toLowerCase()) : String.fromCharCode(code);
  return character === undefined ? undefined : { character, length: match[0].length };
}

function standsAlone(text: string, start: number, end: number): boolean {
  const plural = /s/i.test(text.charAt(end)) && isWordEdge(text, end + 1);
  return isWordEdge(text, start) && (plural || isWordEdge(text, end));
}
