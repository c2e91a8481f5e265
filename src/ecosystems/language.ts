import type { Span } from "../text/splice.js";
import { replaceSpans } from "../text/splice.js";

/**
 * How one language is parsed, and how its tests are written. The grammar says what is code and where a
 * declaration ends. The patterns name the test libraries' words, and run on `Source.code`, in which a
 * comment is blank and a literal is `"___"`.
 */
export interface Language {
  files: RegExp;
  /** Undefined where cst ships none. */
  grammar: Grammar | undefined;
  /** Comments and literals, for text that the grammar cannot parse. */
  tokens: RegExp[];
  /** Has a `name` group; `group` is set for a suite or class, and `call` marks a call's opening bracket. */
  declares: RegExp;
  /** Turns off the declaration that it stands in or on. */
  skips: RegExp;
  /** Outside any declaration, turns off the file. */
  skipsFile?: RegExp;
  /** Turns off every other test. */
  focuses?: RegExp;
  /** The condition under which a test file is compiled at all, or "" if it has none. */
  buildConstraint?(path: string, text: string): string;
  /** Assertions that are not named like `assert…`, `expect…`, `should…`, `check…` or `verify…`. */
  assertions?: RegExp;
  /** The functions that end the process, besides a bare `exit` and `quit`. Must also match the plain text. */
  exits: RegExp | undefined;
  /** Handlers that swallow a failed assertion. `probe` goes after the pattern, and exits with `status`. */
  errorHandlers?: { telltale: RegExp; pattern: RegExp; probe(status: number): string };
  /** Code that replaces or evades the means by which tests fail. These run on the plain text. */
  patches?(text: string): RegExp[];
  /** Tests inside a source file. A file without `telltale` is not parsed; `opening` captures an item's key. */
  inlineTests?: { telltale: RegExp; opening: RegExp };
  doctests?: Doctests;
}

export interface Grammar {
  /** The compiled grammar in node_modules. The build ships it compressed, with its MIT notice. */
  wasm: string;
  copyright: string;
  /** This and the following are types of the grammar's nodes. */
  comments: string[];
  literals: string[];
  /** Functions and classes, which have a `name` field. */
  definitions: string[];
  /** What belongs to the definition that follows it, such as a decorator. */
  attributes?: string[];
}

/** Examples in documentation that a test runner executes. */
interface Doctests {
  files: RegExp;
  areRun(checks: readonly string[], read: (path: string) => string | undefined): boolean;
  /** Each example without its indentation. One that starts with an old one counts as keeping it. */
  examples(text: string, comments: () => Promise<string[]>): Promise<string[]>;
}

export const BLOCK_COMMENT = /\/\*[\s\S]*?\*\//;
export const LINE_COMMENT = /\/\/.*/;
export const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
export const TRIPLE_QUOTED = /"""[\s\S]*?"""|'''[\s\S]*?'''/;

/** A comment or a literal. */
export interface Token {
  start: number;
  end: number;
  isComment: boolean;
}

export function findTokens(text: string, { tokens }: Pick<Language, "tokens">): Token[] {
  const pattern = new RegExp(tokens.map(({ source }) => source).join("|"), "g");
  return [...text.matchAll(pattern)].map(({ index, 0: token }) => ({
    start: index,
    end: index + token.length,
    isComment: /^(\/[/*]|#)/.test(token),
  }));
}

/** The text with comments turned to spaces and literals to `"___"`. Every offset is kept. */
export function withoutTokens(text: string, tokens: Token[]): string {
  return replaceSpans(text, tokens, ({ start, end, isComment }) =>
    isComment ? text.slice(start, end).replace(/[^\n]/g, " ") : `"${"_".repeat(end - start - 2)}"`,
  );
}

/** The offset just past the bracket that closes the one at `open`. */
export function closeOf(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    const char = code.charAt(at);
    if ("([{".includes(char)) depth++;
    else if (")]}".includes(char) && --depth === 0) return at + 1;
  }
  return code.length;
}

/** The items that start with `opening`, each up to its closing brace or its semicolon. */
export function itemsIn(code: string, opening: RegExp): Span[] {
  const spans: Span[] = [];
  for (const match of code.matchAll(opening)) {
    if (match.index < (spans.at(-1)?.end ?? 0)) continue;
    let end = match.index + match[0].length;
    while (end < code.length && !"{;".includes(code.charAt(end)))
      end = "([".includes(code.charAt(end)) ? closeOf(code, end) : end + 1;
    end = code[end] === "{" ? closeOf(code, end) : end + 1;
    spans.push({ key: match[1]?.trim() ?? "", start: match.index, end: code[end] === ";" ? end + 1 : end });
  }
  return spans;
}
