import { basename, dirname } from "node:path";
import { parse } from "jsonc-parser";
import { configFile } from "../platform/config/files.js";
import { loadConfig } from "../platform/config/load.js";
import type { Config } from "../platform/config/schema.js";
import { termField } from "../platform/config/schema.js";
import { digest } from "../platform/digest.js";
import { gitSync } from "../platform/git.js";
import { readText } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";

/** Written as patterns, since git would refuse a plain name that does not exist. */
const MAIN_BRANCHES = ["--branches=mai[n]", "--branches=maste[r]", "--remotes=origin/HEA[D]"];

/**
 * Every term that applies. Unlike other settings, the lists are joined: the repository's, the user's, a paused run's
 * frozen copy, and those of the main checkout and the main branch if this worktree is on an older commit.
 */
export function listedTerms({ root, commonDir }: Repository, config?: Config): string[] {
  const main = basename(commonDir) === ".git" ? dirname(commonDir) : root;
  const configs = [...new Set([root, main, undefined])].map((folder) => loadConfig(folder));
  const listed = [config, ...configs].flatMap((each) => each?.privacy.terms ?? []);
  return [...new Set([...listed, ...termsOfMainBranch(root)])];
}

/** The terms on the main branch, if it has changed the config since the current branch left it. */
function termsOfMainBranch(root: string): string[] {
  const path = ".cst/config.json";
  const [commit] =
    gitSync(root, ["rev-list", "-1", ...MAIN_BRANCHES, "--not", "HEAD", "--", path])?.split("\n") ?? [];
  return commit ? termsOf(gitSync(root, ["cat-file", "blob", `${commit}:${path}`])) : [];
}

/** The terms in a tree's own config, or the user's, whatever else is wrong with it: an agent may have edited it. */
export function termsIn(tree: string | undefined): string[] {
  return termsOf(readText(configFile(tree)));
}

function termsOf(configText = ""): string[] {
  const terms: unknown = parse(configText)?.privacy?.terms;
  return Array.isArray(terms) ? terms.flatMap((term) => termField.safeParse(term).data ?? []) : [];
}

/** Set behind the proxy, so that a cst which Claude Code starts there can tell that its output gets aliased. */
export function aliasedEnv(terms: readonly string[]): { CST_ALIASED: string } {
  return { CST_ALIASED: digest([...new Set(terms)].sort().join("\n"), 12) };
}
