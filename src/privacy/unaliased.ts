import { dirname } from "node:path";
import { writeAtomic } from "../platform/files.js";
import { findRepository } from "../platform/find-root.js";
import { userPath } from "../platform/paths.js";
import { replaceSpans } from "../text/splice.js";
import { NameMatcher } from "./names/matcher.js";
import { spellingsOf } from "./names/spellings.js";
import { aliasedEnv, termsIn } from "./terms.js";

/** When Claude Code has started this cst: the listed terms that its conversation would send unaliased. */
export function exposedTerms(cwd: string): string[] {
  const repository = findRepository(cwd);
  const trees = repository ? [repository.root, dirname(repository.commonDir)] : [];
  const terms = [...new Set([...trees, undefined].flatMap(termsIn))];
  const { CST_ALIASED, ANTHROPIC_BASE_URL = "http://127.0.0.1:" } = process.env;
  // A proxy knows only the terms of its start, and a Claude Code started inside it may be pointed elsewhere.
  const isAliased =
    CST_ALIASED === aliasedEnv(terms).CST_ALIASED && ANTHROPIC_BASE_URL.startsWith("http://127.0.0.1:");
  return isAliased ? [] : terms;
}

/** Marks a conversation that is behind the proxy, for the plugin to stop if it is ever resumed without one. */
export function rememberAliasedSession(): void {
  const { CST_ALIASED, CLAUDE_CODE_SESSION_ID: id = "" } = process.env;
  const hasTerms = CST_ALIASED && CST_ALIASED !== aliasedEnv([]).CST_ALIASED;
  if (hasTerms && /^[\w-]+$/.test(id)) writeAtomic(userPath("aliased", id), "");
}

/** Blanks these names. An alias would not do: next to the real files, it shows the model what it stands for. */
export function nameBlanker(terms: readonly string[]): (text: string) => string {
  const matcher = new NameMatcher(terms.flatMap(spellingsOf));
  return (text) => {
    const found: { start: number; end: number }[] = [];
    matcher.scan(text, (_, start, end) => found.push({ start, end }));
    return replaceSpans(text, found, () => "[private]");
  };
}
