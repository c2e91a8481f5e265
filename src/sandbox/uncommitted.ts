import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyIndex, looseCommit } from "../platform/commits.js";
import { gitDirOf } from "../platform/find-root.js";
import { type GitOptions, git, gitList, nulTerminated, STATUS, tryGit } from "../platform/git.js";
import { inScratch } from "../platform/scratch.js";
import type { UncommittedWork } from "../privacy/secrets/uncommitted.js";
import { largeAmong } from "./large-files.js";

export interface Uncommitted {
  /** Changed tracked files and new ones, without what cst or a tool put there. */
  files: string[];
  /** Repositories inside the tree that git does not track. */
  repositories: string[];
  /** Everything else that git does not track. A folder ends in a slash. */
  others: string[];
}

/** What a tree holds beyond its HEAD, whatever the user's status settings hide. */
export async function uncommittedIn(tree: string, options?: GitOptions): Promise<Uncommitted> {
  const entries = await gitList(tree, [...STATUS, "--untracked-files=all", "--ignored=matching"], options);
  // Loading every ecosystem's patterns would slow the listing of sandboxes that have no untracked file.
  const isGenerated = entries.some((entry) => entry.startsWith("??"))
    ? (await import("./generated.js")).generatedIn(tree)
    : undefined;
  const found: Uncommitted = { files: [], repositories: [], others: [] };
  for (const entry of entries) {
    const [code, path] = [entry.slice(0, 2), entry.slice(3)];
    if (code === "!!" || (code === "??" && isGenerated?.(path))) found.others.push(path);
    else if (path.endsWith("/")) found.repositories.push(path.slice(0, -1));
    else found.files.push(path);
  }
  return found;
}

/** As `uncommittedIn`, also for files marked assume-unchanged or skip-worktree. */
export function allUncommittedIn(tree: string): Promise<Uncommitted> {
  return withUnmarkedIndex(tree, (options) => uncommittedIn(tree, options));
}

/** Gives `work` a copy of the tree's index in which no file is marked assume-unchanged or skip-worktree. */
function withUnmarkedIndex<T>(tree: string, work: (options: GitOptions) => Promise<T>): Promise<T> {
  return inScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await copyIndex(join(gitDirOf(tree), "index"), env.GIT_INDEX_FILE);
    const marked = (await gitList(tree, ["ls-files", "-z", "-v", "--stage"], { env }))
      .filter((entry) => /^[a-zS]/.test(entry))
      .map((entry) => entry.slice(2))
      // A sparse checkout marks the files that it leaves out.
      .filter((entry) => existsSync(join(tree, entry.slice(entry.indexOf("\t") + 1))));
    // Entered anew, they lose their times as well as their marks, so git compares their content.
    if (marked.length > 0)
      await git(tree, ["update-index", "-z", "--index-info"], { env, input: nulTerminated(marked) });
    return work({ env });
  });
}

/**
 * Writes two git trees, touching neither the files nor the index: one of the files as they stand, ignoring changes
 * to those in `without`, and one of the index unless it has conflicts.
 */
export function snapshotTrees(
  tree: string,
  without: readonly string[] = [],
): Promise<{ files: string; staged?: string }> {
  return withUnmarkedIndex(tree, async (options) => {
    const staged = await tryGit(tree, ["write-tree"], options);
    const { files } = await uncommittedIn(tree, options);
    await stage(tree, files, without, options);
    return { files: await git(tree, ["write-tree"], options), staged: staged.ok ? staged.stdout : undefined };
  });
}

/** A tree of the files as they stand, only to show. A few binary bytes stand in for each very large change. */
export function treeToShow(tree: string) {
  return withUnmarkedIndex(tree, async (options) => {
    const { files } = await uncommittedIn(tree, options);
    const largeFiles = largeAmong(tree, files);
    const tooLarge = largeFiles.map(({ file }) => file);
    await stage(tree, files, tooLarge, options);
    for (const { file, bytes } of largeFiles) {
      const blob = await git(tree, ["hash-object", "-w", "--stdin"], { input: `\0${bytes} bytes` });
      await git(tree, ["update-index", "--add", "--replace", "--cacheinfo", "100644", blob, file], options);
    }
    return { files: await git(tree, ["write-tree"], options), largeFiles };
  });
}

function stage(tree: string, files: readonly string[], without: readonly string[], options: GitOptions) {
  return git(tree, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    ...options,
    input: nulTerminated(files.filter((file) => !without.includes(file))),
  });
}

/** What committing a sandbox's files would give, without touching its branch or its index. */
export async function snapshotUncommitted(
  worktree: string,
  without: readonly string[] = [],
): Promise<UncommittedWork> {
  const [head, { files }] = await Promise.all([
    git(worktree, ["rev-parse", "HEAD"]),
    snapshotTrees(worktree, without),
  ]);
  return { head, commit: await looseCommit(worktree, files, [head]) };
}
