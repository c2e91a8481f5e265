import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyEntry } from "./folders.js";
import { git, gitList, nulTerminated, tryGit } from "./git.js";
import { inScratch } from "./scratch.js";

/** An identity for the commits that are cst's own, and for machines that have none. */
export const AS_CST = ["-c", "user.name=cst", "-c", "user.email=cst@localhost"];

/** A commit of `tree` that no ref points to, for cst's own use. */
export function looseCommit(
  cwd: string,
  tree: string,
  parents: readonly (string | undefined)[],
  message = "Uncommitted work",
): Promise<string> {
  const flags = [...new Set(parents)].flatMap((parent) => (parent ? ["-p", parent] : []));
  return git(cwd, [...AS_CST, "commit-tree", "--no-gpg-sign", ...flags, "-m", message, tree]);
}

/** Whether `commit` is `tip` or in its history. False too when git does not have one of them. */
export async function containsCommit(cwd: string, tip: string, commit: string): Promise<boolean> {
  return (await tryGit(cwd, ["merge-base", "--is-ancestor", commit, tip])).ok;
}

/** Whether two commits have the same files, or the same at these exact `paths`. */
export async function haveSameFiles(cwd: string, a: string, b: string, ...paths: string[]): Promise<boolean> {
  return (await tryGit(cwd, ["--literal-pathspecs", "diff-tree", "--quiet", "-r", a, b, "--", ...paths])).ok;
}

/** The paths that differ between two commits or trees, or `only` the added or deleted. A rename is one of each. */
export function changedFiles(cwd: string, from: string, to: string, only?: "A" | "D"): Promise<string[]> {
  const filter = only ? [`--diff-filter=${only}`] : [];
  return gitList(cwd, ["diff-tree", "-r", "--name-only", "--no-renames", "-z", ...filter, from, to]);
}

export async function isShallow(cwd: string): Promise<boolean> {
  return (await git(cwd, ["rev-parse", "--is-shallow-repository"])) === "true";
}

/**
 * Copies git's index, if there is one yet. The copy keeps its time: git rereads any file that is as new as the
 * index, and would otherwise miss a change.
 */
export async function copyIndex(from: string, to: string): Promise<void> {
  if (existsSync(from)) await copyEntry(from, to, { preserveTimestamps: true });
}

/** The tree of `base`, with these `paths` as `source` has them. No index, ref or file changes. */
export function treeWithPaths(cwd: string, base: string, source: string, paths: string[]): Promise<string> {
  return inScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await git(cwd, ["read-tree", base], { env });
    await restorePaths(cwd, source, paths, { env });
    return git(cwd, ["write-tree"], { env });
  });
}

/** Makes these exact `paths` as `source` has them, in the index and, given `worktree`, in the files. */
export async function restorePaths(
  cwd: string,
  source: string,
  paths: string[],
  { worktree = false, env = {} },
) {
  // Not `git reset`: if cst is killed before it has written the paths, that would move the branch to `source`.
  const targets = worktree ? ["--staged", "--worktree"] : ["--staged"];
  const restore = ["--literal-pathspecs", "restore", `--source=${source}`, ...targets];
  await git(cwd, [...restore, "--pathspec-from-file=-", "--pathspec-file-nul"], {
    env,
    input: nulTerminated(paths),
  });
}

export function treeOf(cwd: string, commit: string): Promise<string> {
  return git(cwd, ["rev-parse", `${commit}^{tree}`]);
}
