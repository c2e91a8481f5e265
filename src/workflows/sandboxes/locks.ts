import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { withLease } from "../../platform/lease.js";
import { acquireLock, isLocked, type Lock, withLock } from "../../platform/lock.js";
import type { Repository } from "../../platform/repository.js";
import { holdSandbox, isLive, ownRun } from "../../runs/liveness.js";
import { runPath } from "../../runs/paths.js";
import { reloadSandbox } from "../../sandbox/find.js";
import type { Sandbox } from "../../sandbox/record.js";
import { refuseCopiedRepository, relinkIfMoved } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import type { IndexedRun } from "./run-index.js";

/** Long enough for the processes of a killed owner to end. */
const WAIT_MS = 3000;

/** Whether a run or another command is at work in the sandbox. */
export function isSandboxLive(
  repository: Repository,
  sandbox: Sandbox,
  runs: readonly IndexedRun[],
): boolean {
  const { name } = sandbox;
  return (
    unendedRuns(repository, sandbox, runs).some((id) => isLive(repository, id)) ||
    isLocked(ownerPath(repository, name)) ||
    isShared(repository, name)
  );
}

/** Does `work` under a shared lock, as `cst sandbox exec` does: the sandbox cannot be merged or removed meanwhile. */
export async function useSandbox<T>(
  repository: Repository,
  name: string,
  work: () => Promise<T>,
): Promise<T> {
  const sharedLock = join(sharedLocksFolder(repository, name), randomUUID());
  const owner = await takeOwnerLock(repository, name);
  const lock = await acquireLock(sharedLock, WAIT_MS).finally(owner.release);
  try {
    refuseCopiedRepository(repository, reloadSandbox(repository, name));
    return await work();
  } finally {
    lock?.release();
    rmSync(sharedLock, { force: true });
  }
}

/**
 * Does `work` under an exclusive lock: none of the sandbox's runs is working, and none can resume meanwhile. `known`
 * spares a caller with many sandboxes from reading every run for each.
 */
export async function ownSandbox<T>(
  repository: Repository,
  name: string,
  work: (sandbox: Sandbox) => Promise<T>,
  known?: readonly IndexedRun[],
): Promise<T> {
  // Loaded here, since `cst sandbox exec` and `create` take their locks without reading any run.
  const runs = known ?? (await import("./run-index.js")).indexRuns(repository).runs;
  const owner = await takeOwnerLock(repository, name);
  try {
    if (isShared(repository, name)) throw busy(name);
    const sandbox = reloadSandbox(repository, name);
    refuseCopiedRepository(repository, sandbox);
    const alone = () =>
      holdSandbox(repository, name, () => {
        const sandbox = reloadSandbox(repository, name);
        relinkIfMoved(repository, sandbox.worktree);
        return withLease(owner.fd, () => work(sandbox));
      });
    // Taking a killed run's lock waits until the processes that it left have ended.
    return await unendedRuns(repository, sandbox, runs).reduce(
      (inner, id) => () => ownRun(repository, id, inner),
      alone,
    )();
  } finally {
    owner.release();
  }
}

/** Keeps others out of a sandbox that is being made. */
export function whileMaking<T>(repository: Repository, name: string, work: () => Promise<T>): Promise<T> {
  return withLock(ownerPath(repository, name), ({ fd }) => withLease(fd, work));
}

/** The runs that are working in a sandbox's folder, or were killed there. */
function unendedRuns(
  repository: Repository,
  { name, worktree }: Sandbox,
  runs: readonly IndexedRun[],
): string[] {
  const here = runs.filter((run) => run.worktree === worktree);
  const ids = here.filter(({ outcome }) => !outcome).map(({ id }) => id);
  // A run that is only starting, or whose state is damaged, is not in the index. Its id is its sandbox's name.
  const unread = !here.some(({ id }) => id === name) && existsSync(runPath(repository, name));
  return unread ? [...ids, name] : ids;
}

async function takeOwnerLock(repository: Repository, name: string): Promise<Lock> {
  const lock = await acquireLock(ownerPath(repository, name), WAIT_MS);
  if (!lock) throw busy(name);
  return lock;
}

function isShared(repository: Repository, name: string): boolean {
  const folder = sharedLocksFolder(repository, name);
  return listFolder(folder).some((sharedLock) => isLocked(join(folder, sharedLock)));
}

function busy(name: string): CstError {
  return new CstError(
    "sandbox-live",
    `Another cst command is at work in ${name}.`,
    "Wait for it to end, then try again.",
  );
}

// The file outlives its sandbox: deleting it would let two processes each lock a file of this name.
function ownerPath(repository: Repository, name: string): string {
  return join(repository.stateDir, "locks", `${name}.command.lock`);
}

function sharedLocksFolder(repository: Repository, name: string): string {
  return join(repository.stateDir, "locks", `${name}.visits`);
}
