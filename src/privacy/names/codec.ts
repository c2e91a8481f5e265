import { aliasFor, escapeAliases, resolveAliases } from "./alias.js";
import { wordsOf } from "./letters.js";
import { NameMatcher } from "./matcher.js";
import { spellingsOf } from "./spellings.js";

/** Replaces names with aliases and back. It keeps no state, so the same text always gives the same bytes. */
export class NameCodec {
  /** Every word that has an alias, in the order of their numbers: those given, then the new ones. */
  readonly words: readonly string[];
  readonly #serials: Map<string, number>;
  readonly #matcher: NameMatcher;

  constructor(terms: readonly string[], numbered: readonly string[] = []) {
    const spellings = terms.flatMap(spellingsOf);
    const words = [...numbered];
    this.#serials = new Map(words.map((word, index) => [word, index + 1]));
    for (const word of spellings.flatMap(wordsOf).map((word) => word.toLowerCase())) {
      if (!this.#serials.has(word)) this.#serials.set(word, words.push(word));
    }
    this.words = words;
    this.#matcher = new NameMatcher(spellings);
  }

  encode(text: string): { text: string; count: number } {
    if (this.words.length === 0) return { text, count: 0 };
    const verbatim = /zq\d/i.test(text) ? escapeAliases : (part: string) => part;
    let encoded = "";
    let copied = 0;
    const count = this.#matcher.scan(text, (word, start, end) => {
      encoded += verbatim(text.slice(copied, start));
      encoded += aliasFor(this.#serials.get(word) ?? 0, word, text.slice(start, end));
      copied = end;
    });
    return { text: encoded + verbatim(text.slice(copied)), count };
  }

  decode(text: string): string {
    return this.words.length === 0 ? text : resolveAliases(text, this.words);
  }
}
