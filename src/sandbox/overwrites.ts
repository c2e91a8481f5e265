import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { changedFiles } from "../platform/commits.js";
import { removeFile } from "../platform/folders.js";
import { type GitOptions, nulTerminated, tryGit } from "../platform/git.js";
import { filesBelow } from "./generated.js";

/**
 * Returns `paths` to what the index holds, after git ran out of space while writing them. It writes no
 * index and deletes first, so it needs no more room than there was before.
 */
export async function undoPartialCheckout(
  tree: string,
  paths: string[],
  options?: GitOptions,
): Promise<void> {
  for (const path of paths) {
    const file = join(tree, path);
    // A path may be a folder on the other side, or lie below what is a file there.
    if (existsSync(file) && !lstatSync(file).isDirectory()) removeFile(file);
  }
  // Fails, quietly, for the paths that are new.
  await tryGit(tree, ["checkout-index", "--quiet", "-z", "--stdin"], {
    ...options,
    input: nulTerminated(paths),
  });
}

/** The files that git does not know and would write over on its way from `from` to `to`. */
export async function untrackedInTheWay(worktree: string, from: string, to: string): Promise<string[]> {
  const changes = (only: "A" | "D") => changedFiles(worktree, from, to, only);
  const [added, deleted] = await Promise.all([changes("A"), changes("D")]);
  const known = new Set(deleted);
  return added
    .filter((path) => existsSync(join(worktree, path)))
    .flatMap((path) => (lstatSync(join(worktree, path)).isDirectory() ? filesBelow(worktree, path) : path))
    .filter((path) => !known.has(path));
}
