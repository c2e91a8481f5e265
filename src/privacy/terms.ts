import { basename, dirname } from "node:path";
import { parse } from "jsonc-parser";
import { configFile } from "../platform/config/files.js";
import { loadConfig } from "../platform/config/load.js";
import type { Config } from "../platform/config/schema.js";
import { termField } from "../platform/config/schema.js";
import { digest } from "../platform/digest.js";
import { readText } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";

/**
 * Every term that applies. Unlike other settings, the lists are joined: the repository's, the user's, a paused run's
 * frozen copy, and the main checkout's if this worktree is on an older commit.
 */
export function listedTerms({ root, commonDir }: Repository, config?: Config): string[] {
  const main = basename(commonDir) === ".git" ? dirname(commonDir) : root;
  const configs = [...new Set([root, main, undefined])].map((folder) => loadConfig(folder));
  return [...new Set([config, ...configs].flatMap((each) => each?.privacy.terms ?? []))];
}

/** The terms in a tree's own config, or the user's, whatever else is wrong with it: an agent may have edited it. */
export function termsIn(tree: string | undefined): string[] {
  const terms: unknown = parse(readText(configFile(tree)) ?? "")?.privacy?.terms;
  return Array.isArray(terms) ? terms.flatMap((term) => termField.safeParse(term).data ?? []) : [];
}

/** Set behind the proxy, so that a cst which Claude Code starts there can tell that its output gets aliased. */
export function aliasedEnv(terms: readonly string[]): { CST_ALIASED: string } {
  return { CST_ALIASED: digest([...new Set(terms)].sort().join("\n"), 12) };
}
