import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeAtomic } from "../platform/files.js";
import { findStateDir, gitDirOf } from "../platform/find-root.js";
import { listFolder } from "../platform/folders.js";
import { git } from "../platform/git.js";
import { withLock } from "../platform/lock.js";
import { readText } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { type Sandbox, sandboxLockPath } from "./record.js";

export interface Worktree {
  path: string;
  head?: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  locked: boolean;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** Every working tree that git knows, whoever made it. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const listing = await withLock(sandboxLockPath(repository), () =>
    git(repository.root, ["worktree", "list", "--porcelain"]),
  );
  return listing.split("\n\n").flatMap((entry) => {
    const path = /^worktree (.+)/m.exec(entry)?.[1];
    if (!path) return [];
    const head = /^HEAD (0*[1-9a-f]\w*)$/m.exec(entry)?.[1];
    return {
      path,
      head,
      branch: /^branch refs\/heads\/(.+)/m.exec(entry)?.[1],
      locked: /^locked/m.test(entry),
    };
  });
}

/** Mends a folder's `.git` file that is gone or leads nowhere. `git worktree repair` would do so for other people's too. */
export function relink({ commonDir }: Repository, worktree: string): void {
  const link = join(worktree, ".git");
  if (!existsSync(worktree) || existsSync(gitDirOf(worktree))) return;
  const entry = listFolder(join(commonDir, "worktrees"))
    .map((name) => join(commonDir, "worktrees", name))
    .find((path) => resolve(path, readText(join(path, "gitdir"))?.trim() ?? "") === link);
  if (entry) writeAtomic(link, `gitdir: ${entry}\n`);
}

/** Points a sandbox at its repository again after the user has moved the repository's folder. */
export function relinkIfMoved(repository: Repository, worktree: string): void {
  if (existsSync(join(worktree, ".git"))) relink(repository, worktree);
}

/** What git is in the middle of in a working tree. */
export function unfinishedOperation(tree: string): string | undefined {
  const gitDir = gitDirOf(tree);
  return Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitDir, name)))?.[1];
}

/** Reads one of the state files that git keeps during a rebase. */
export function rebaseNote(tree: string, name: "head-name" | "autostash"): string | undefined {
  const file = ["rebase-merge", "rebase-apply"]
    .map((folder) => join(gitDirOf(tree), folder, name))
    .find(existsSync);
  return file && readFileSync(file, "utf8").trim();
}

/**
 * `broken` is a folder that git no longer takes for a worktree. `unfinished` was cut short while being made,
 * and `removing` while being removed.
 */
export type Condition = "present" | "missing" | "broken" | "unfinished" | "removing";

export function conditionOf(sandbox: Sandbox): Condition {
  return sandbox.removal ? "removing" : folderCondition(sandbox);
}

export function folderCondition({ worktree, ready }: Sandbox): Exclude<Condition, "removing"> {
  if (!ready) return "unfinished";
  if (!existsSync(worktree)) return "missing";
  return existsSync(join(gitDirOf(worktree), "commondir")) ? "present" : "broken";
}

/** After `cp -r` of a repository, the copy's records still name the original's sandbox folders. */
export function refuseCopiedRepository({ commonDir }: Repository, sandbox: Sandbox): void {
  if (folderCondition(sandbox) !== "present") return;
  const owner = realpathSync(dirname(findStateDir(sandbox.worktree)));
  if (owner === realpathSync(commonDir)) return;
  throw new CstError(
    "worktree-foreign",
    `The folder of ${sandbox.name} belongs to the repository at ${owner}, of which this one is a copy.`,
    "Merge or remove the sandbox there.",
  );
}

/** The sandbox's folder, which must be fit to work in. */
export function usableWorktree(sandbox: Sandbox, condition = conditionOf(sandbox)): string {
  const { name, worktree, branch } = sandbox;
  switch (condition) {
    case "present":
      return worktree;
    case "broken":
      throw new CstError(
        "worktree-broken",
        `${worktree} is no longer a git worktree; its files are untouched.`,
        `Relink it: git worktree repair ${worktree}\nOr move the folder away, then: cst sandbox remove ${name}`,
      );
    case "missing":
      throw new CstError(
        "worktree-missing",
        `The folder of ${name} is gone: ${worktree}`,
        `Its commits are on ${branch}. Land them with cst sandbox merge ${name}, or drop it with cst sandbox remove ${name}`,
      );
    case "removing":
      throw new CstError(
        "worktree-removing",
        `The removal of ${name} was cut short, so some of its files may be gone.`,
        `Finish it: cst sandbox remove ${name}`,
      );
    case "unfinished":
      throw new CstError(
        "worktree-unfinished",
        `The sandbox ${name} is not fully made.`,
        `If nothing is making it now: cst sandbox remove ${name}`,
      );
  }
}
