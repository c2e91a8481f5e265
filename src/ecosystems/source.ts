import type { Node } from "web-tree-sitter";
import { findTokens, type Grammar, type Language, type Token, withoutTokens } from "./language.js";
import { fromAll } from "./registry.js";

export const LANGUAGES = fromAll(({ languages }) => languages);

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}

/** A file as its language's patterns see it. */
export interface Source {
  language: Language;
  text: string;
  /** The text with comments turned to spaces and literals to `"___"`, at the same offsets. */
  code: string;
  comments: string[];
  /** Whether the grammar parsed all of it. */
  isParsed: boolean;
  /** Each function and class that parsed, with its attributes, by the offset of its name. */
  definitions: Map<number, { start: number; end: number }>;
}

/** Longer files are generated. Parsing one takes seconds, and hundreds of megabytes. */
export const LONGEST_PARSED = 2_000_000;

/**
 * What the grammar cannot parse, such as a syntax error or syntax that is newer than the grammar, is
 * still read: the language's `tokens` find the comments and literals there.
 */
export async function readSource(language: Language, text: string): Promise<Source> {
  const { grammar } = language;
  const parsed =
    grammar && text && text.length <= LONGEST_PARSED
      ? await (await import("./parser.js")).withSyntaxTree(grammar, text, (root) => outline(root, grammar))
      : { tokens: [], definitions: new Map(), isParsed: text === "" };
  const code = withoutTokens(text, parsed.tokens);
  const unparsed = parsed.isParsed ? [] : findTokens(code, language);
  const comments = [...parsed.tokens, ...unparsed]
    .filter(({ isComment }) => isComment)
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => text.slice(start, end));
  return {
    language,
    text,
    code: withoutTokens(code, unparsed),
    comments,
    definitions: parsed.definitions,
    isParsed: parsed.isParsed,
  };
}

function outline(root: Node, { comments, literals, definitions: defining, attributes = [] }: Grammar) {
  const tokens: Token[] = [];
  const definitions: Source["definitions"] = new Map();
  let readUpTo = 0;
  for (const node of root.descendantsOfType(["ERROR", ...comments, ...literals, ...defining])) {
    const { type, startIndex: start, endIndex: end } = node;
    // TypeScript's type `string` is a keyword with the same node type as a string.
    if (start < readUpTo || !node.isNamed) continue;
    if (defining.includes(type)) {
      const name = !node.hasError && node.childForFieldName("name");
      if (name) definitions.set(name.startIndex, { start: startWith(attributes, node), end });
    } else {
      // After a stray quote, the parser may take the code up to the next quote for a string.
      const isDoubtful = root.hasError && (node.hasError || node.text.trimEnd().includes("\n"));
      if (!isDoubtful) tokens.push({ start, end, isComment: comments.includes(type) });
      readUpTo = end;
    }
  }
  return { tokens, definitions, isParsed: !root.hasError };
}

function startWith(attributes: string[], definition: Node): number {
  let start = definition.startIndex;
  if (attributes.length === 0) return start;
  for (let node = definition.previousSibling; node; node = node.previousSibling) {
    if (attributes.includes(node.type)) start = node.startIndex;
    else if (!node.isExtra) break;
  }
  return start;
}
