import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { gitDirOf } from "../../platform/find-root.js";
import { peekFolder } from "../../platform/folders.js";
import { orNothing } from "../../text/errors.js";

const CLAUDE_WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\].*$/;
/** `<repository>-<hash>/<name>` in cst's own folder of worktrees. */
const CST_WORKTREE = /^(.*[/\\]worktrees[/\\][a-z\d-]+-[\da-f]{6})[/\\]/;

/** The folder that stands for a session's project: its repository's main checkout, if it has one. */
export function projectOf(cwd: string, repository: string | undefined): string {
  if (repository) return basename(repository) === ".git" ? dirname(repository) : repository;
  return CST_WORKTREE.exec(cwd)?.[1] ?? cwd.replace(CLAUDE_WORKTREE, "");
}

/**
 * Git's common directory for each folder that has one. A deleted worktree is looked for in the repositories
 * of the other folders and in `known`. Git's files are read directly: there may be thousands of folders.
 */
export async function findRepositories(folders: Iterable<string>, known: Iterable<string>) {
  const found = new Map<string, string>();
  const lost: string[] = [];
  for (const folder of folders) {
    const repository = checkoutAround(folder)?.repository ?? repositoryOfSibling(folder);
    if (repository) found.set(folder, repository);
    else lost.push(folder);
  }
  if (lost.length === 0) return found;
  const repositories = [...new Set([...known, ...found.values()])];
  const trees = new Map(
    repositories.flatMap((repository) => worktreesOf(repository).map((tree) => [tree, repository])),
  );
  const sandboxes = lost.some((folder) => CST_WORKTREE.test(folder))
    ? await bySandboxFolder(repositories)
    : undefined;
  for (const folder of lost) {
    const repository =
      ancestorsOf(folder)
        .map((ancestor) => trees.get(ancestor))
        .find(Boolean) ?? sandboxes?.get(basename(CST_WORKTREE.exec(folder)?.[1] ?? ""));
    if (repository) found.set(folder, repository);
  }
  return found;
}

/** The working tree that a folder is in, or was in, and its git common directory. */
export function checkoutAround(folder: string): { root: string; repository: string } | undefined {
  const outside = dirname(CST_WORKTREE.exec(folder)?.[1] ?? "");
  for (const root of ancestorsOf(folder)) {
    // A repository of dotfiles is not the project of every folder in the home.
    if (root === outside || (root === homedir() && root !== folder)) return undefined;
    const repository = repositoryAt(root);
    if (repository) return { root, repository };
  }
  return undefined;
}

function repositoryAt(root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (!existsSync(dotGit)) return undefined;
  return orNothing(() => {
    if (statSync(dotGit).isDirectory()) return dotGit;
    const gitDir = gitDirOf(root);
    // A submodule's git directory is not in `worktrees`: it is a project of its own.
    return basename(dirname(gitDir)) === "worktrees" ? dirname(dirname(gitDir)) : dotGit;
  });
}

function repositoryOfSibling(folder: string): string | undefined {
  const parent = CST_WORKTREE.exec(folder)?.[1];
  if (!parent) return undefined;
  return orNothing(() => readdirSync(parent).map((name) => repositoryAt(join(parent, name))))?.find(Boolean);
}

/** Git remembers a worktree whose folder was deleted until it is pruned. */
function worktreesOf(repository: string): string[] {
  const folder = join(repository, "worktrees");
  return peekFolder(folder).flatMap((name) => {
    const link = orNothing(() => readFileSync(join(folder, name, "gitdir"), "utf8").trim());
    return link ? [dirname(resolve(folder, name, link))] : [];
  });
}

async function bySandboxFolder(repositories: string[]): Promise<Map<string, string>> {
  const { treePath } = await import("../../sandbox/record.js");
  const folderOf = (commonDir: string) => treePath({ commonDir, root: "", stateDir: "" }, "worktrees", "");
  return new Map(repositories.map((commonDir) => [basename(folderOf(commonDir)), commonDir]));
}

/** The folder and those above it; none for a path from another kind of system. */
function ancestorsOf(folder: string): string[] {
  if (!isAbsolute(folder)) return [];
  return folder === dirname(folder) ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}
