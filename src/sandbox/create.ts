import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { dirname, join } from "node:path";
import { openFolders } from "../platform/folders.js";
import { git, resolveCommit, tryGit } from "../platform/git.js";
import { withLock } from "../platform/lock.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import {
  dropRecord,
  type Sandbox,
  sandboxFile,
  sandboxLockPath,
  saveSandbox,
  treePath,
  userSide,
} from "./record.js";
import { relinkIfMoved, usableWorktree } from "./worktrees.js";

export interface SandboxRequest {
  /** A slug. If it is taken, the sandbox gets it with a number. */
  name: string;
  base: Sandbox["base"];
  /** Names that are in use for other reasons. */
  isTaken?(name: string): boolean;
  /** Refuses a name that is taken. */
  exact?: boolean;
}

/** Claims a name, a branch and a path that nothing else uses. `ensureWorktree` then makes them. */
export function reserveSandbox(repository: Repository, request: SandboxRequest): Promise<Sandbox> {
  return withLock(sandboxLockPath(repository), async () => {
    const list = ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/cst", "refs/heads/cst-*"];
    const branches = (await git(repository.root, list)).split("\n");
    // Git cannot hold both a branch "cst" and branches below "cst/".
    const prefix = branches.includes("cst") ? "cst-" : "cst/";
    const folder = dirname(treePath(repository, "worktrees", request.name));
    mkdirSync(folder, { recursive: true });
    const isTaken = (name: string) =>
      branches.some((branch) => `${branch}/`.startsWith(`${prefix}${name}/`)) ||
      [sandboxFile(repository, name), join(folder, name)].some((path) => existsSync(path)) ||
      request.isTaken?.(name);
    let name = request.name;
    if (request.exact && isTaken(name)) {
      throw new CstError(
        "name-taken",
        existsSync(sandboxFile(repository, name))
          ? `There is already a sandbox named ${name}.`
          : `The name ${name} is taken by a run, the branch ${prefix}${name} or the folder ${join(folder, name)}.`,
        "Choose another name. To see what there is: cst sandbox list; cst compose list",
      );
    }
    for (let serial = 2; isTaken(name); serial++) name = `${request.name}-${serial}`;

    const sandbox: Sandbox = {
      version: 1,
      name,
      branch: prefix + name,
      // Path rules and the guard compare real paths.
      worktree: join(realpathSync(folder), name),
      base: { ref: request.base.ref, commit: request.base.commit },
      checkout: userSide(repository).root,
      createdAt: new Date().toISOString(),
      ready: false,
    };
    saveSandbox(repository, sandbox);
    return sandbox;
  });
}

/**
 * Makes the worktree, finishes one that a crash left half made, or brings back a deleted one from its
 * branch (or from `start`, if that is gone too). Gives whether there was anything to do.
 */
export async function ensureWorktree(
  repository: Repository,
  sandbox: Sandbox,
  start = sandbox.base.commit,
): Promise<boolean> {
  const { worktree } = sandbox;
  // Files that a removal has deleted must not be taken for someone's changes.
  if (sandbox.removal) usableWorktree(sandbox);
  relinkIfMoved(repository, worktree);
  const linked = existsSync(join(worktree, ".git"));
  if (sandbox.ready && linked) return false;
  if (sandbox.ready) {
    if (existsSync(worktree)) usableWorktree(sandbox, "broken");
    saveSandbox(repository, Object.assign(sandbox, { ready: false }));
  }
  if (!linked) await withLock(sandboxLockPath(repository), () => addWorktree(repository, sandbox, start));
  // A parallel checkout takes half as much processor time again, which only idle cores make up for.
  const [load = 0] = loadavg();
  const workers = load < availableParallelism() ? ["-c", "checkout.workers=0"] : [];
  // Outside the lock, so that many sandboxes fill at once.
  await git(worktree, [...workers, "reset", "--hard", "--quiet", "--no-recurse-submodules"]);
  saveSandbox(repository, Object.assign(sandbox, { ready: true }));
  return true;
}

/** Deletes a sandbox that the caller has just made and that nobody has worked in. */
export async function discardUnused(
  repository: Repository,
  sandbox: Sandbox,
  start = sandbox.base.commit,
): Promise<void> {
  const { root } = repository;
  await openFolders(sandbox.worktree, "empty");
  await withLock(sandboxLockPath(repository), async () => {
    if (existsSync(sandbox.worktree)) await git(root, ["worktree", "remove", "--force", sandbox.worktree]);
    await tryGit(root, ["update-ref", "-d", `refs/heads/${sandbox.branch}`, start]);
    dropRecord(repository, sandbox.name);
  });
}

async function addWorktree(
  { root }: Repository,
  { worktree, branch }: Sandbox,
  start: string,
): Promise<void> {
  const add = ["worktree", "add", "--quiet", "--no-checkout"];
  // No upstream: a plain `git push` from the sandbox must not land on the base.
  const create = [...add, "--no-track", "-b", branch, worktree, start];
  if ((await tryGit(root, create)).ok) return;
  // Git may still list a worktree whose folder is gone.
  if (!existsSync(worktree)) await tryGit(root, ["worktree", "remove", "--force", "--force", worktree]);
  await git(root, (await resolveCommit(root, `refs/heads/${branch}`)) ? [...add, worktree, branch] : create);
}
