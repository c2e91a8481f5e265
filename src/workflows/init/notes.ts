import { existsSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import fastGlob from "fast-glob";
import { lexer, type Token } from "marked";
import { readText } from "../../platform/read-text.js";
import { splitFrontMatter } from "../../text/markdown.js";

const KNOWLEDGE = ".cst/knowledge";

export function notePaths(root: string): string[] {
  const options = { cwd: join(root, KNOWLEDGE), caseSensitiveMatch: false, followSymbolicLinks: false };
  // No link is followed out: a cloned repository must not get one of the user's own files into a prompt.
  if (!existsSync(options.cwd) || !realpathSync(options.cwd).startsWith(root + sep)) return [];
  return fastGlob
    .sync("**/*.{md,markdown,txt}", options)
    .sort()
    .map((name) => `${KNOWLEDGE}/${name}`);
}

/** Lower-case words between single spaces, so that wrapping, emphasis and punctuation hide no repeat. */
export function plainWords(text: string): string {
  return ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
}

/** A note less each paragraph, list item and code block that `known` holds. Empty when only headings remain. */
export function withoutRepeats(root: string, path: string, known: string): string {
  // A very short block may be in `known` by chance, so it is always kept.
  const isFresh = ({ raw }: Token) => plainWords(raw).length < 16 || !known.includes(plainWords(raw));
  const blocks = lexer(splitFrontMatter(readText(join(root, path)) ?? "").body).flatMap((token) => {
    if (token.type === "space" || token.type === "hr") return [];
    if (token.type === "heading")
      return {
        depth: Number(token.depth),
        text: `${"#".repeat(Math.min(6, token.depth + 2))} ${token.text}`,
      };
    const parts: Token[] = token.type === "list" ? token.items : [token];
    const text = parts
      .filter(isFresh)
      .map(({ raw }) => raw.trimEnd())
      .join("\n");
    return text ? { depth: Number.POSITIVE_INFINITY, text } : [];
  });
  const kept: typeof blocks = [];
  for (const block of blocks.toReversed()) {
    const isEmptyHeading = Number.isFinite(block.depth) && (kept.at(-1)?.depth ?? 0) <= block.depth;
    if (!isEmptyHeading) kept.push(block);
  }
  return kept
    .reverse()
    .map(({ text }) => text)
    .join("\n\n");
}
