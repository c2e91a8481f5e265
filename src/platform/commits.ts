import { join } from "node:path";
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

/** The paths that differ between two commits or trees. A rename counts as both of its paths. */
export function changedFiles(cwd: string, from: string, to: string): Promise<string[]> {
  return gitList(cwd, ["diff-tree", "-r", "--name-only", "--no-renames", "-z", from, to]);
}

export async function isShallow(cwd: string): Promise<boolean> {
  return (await git(cwd, ["rev-parse", "--is-shallow-repository"])) === "true";
}

/** The tree of `base`, with these `paths` as `source` has them. No index, ref or file changes. */
export function treeWithPaths(cwd: string, base: string, source: string, paths: string[]): Promise<string> {
  return inScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_LITERAL_PATHSPECS: "1" };
    await git(cwd, ["read-tree", base], { env });
    // Not `git reset`: if cst is killed before it has written the paths, that would move the branch to `source`.
    const restore = [
      "restore",
      "--staged",
      `--source=${source}`,
      "--pathspec-from-file=-",
      "--pathspec-file-nul",
    ];
    await git(cwd, restore, { env, input: nulTerminated(paths) });
    return git(cwd, ["write-tree"], { env });
  });
}
