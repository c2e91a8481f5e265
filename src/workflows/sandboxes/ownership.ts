import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { withLease } from "../../platform/lease.js";
import { acquireLock, isLocked, type Lock, withLock } from "../../platform/lock.js";
import type { Repository } from "../../platform/repository.js";
import { holdSandbox, isLive, ownRun } from "../../runs/liveness.js";
import { runPath } from "../../runs/store.js";
import { reloadSandbox } from "../../sandbox/find.js";
import type { Sandbox } from "../../sandbox/record.js";
import { followMove, refuseBorrowed } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { briefRuns, type RunBrief } from "./runs.js";

/** Long enough for the processes of a killed owner to end. */
const WAIT_MS = 3000;

/** Whether a run or another command is at work in the sandbox. */
export function isSandboxLive(repository: Repository, sandbox: Sandbox, runs: readonly RunBrief[]): boolean {
  const { name } = sandbox;
  return (
    unendedRuns(repository, sandbox, runs).some((id) => isLive(repository, id)) ||
    isLocked(ownerPath(repository, name)) ||
    isVisited(repository, name)
  );
}

/** Does `work` while the sandbox cannot be merged or removed. Many may do so at once. */
export async function useSandbox<T>(
  repository: Repository,
  name: string,
  work: () => Promise<T>,
): Promise<T> {
  const visit = join(visitsPath(repository, name), randomUUID());
  const owner = await takeOwnerLock(repository, name);
  const lock = await acquireLock(visit, WAIT_MS).finally(owner.release);
  try {
    refuseBorrowed(repository, reloadSandbox(repository, name));
    return await work();
  } finally {
    lock?.release();
    rmSync(visit, { force: true });
  }
}

/**
 * Does `work` as the only one in the sandbox: none of its runs is working, and none can resume meanwhile.
 * `known` spares a caller with many sandboxes from reading every run for each.
 */
export async function ownSandbox<T>(
  repository: Repository,
  name: string,
  work: (sandbox: Sandbox) => Promise<T>,
  known: readonly RunBrief[] = briefRuns(repository).runs,
): Promise<T> {
  const owner = await takeOwnerLock(repository, name);
  try {
    if (isVisited(repository, name)) throw busy(name);
    const sandbox = reloadSandbox(repository, name);
    refuseBorrowed(repository, sandbox);
    const alone = () =>
      holdSandbox(repository, name, () => {
        const sandbox = reloadSandbox(repository, name);
        followMove(repository, sandbox.worktree);
        return withLease(owner.fd, () => work(sandbox));
      });
    // Taking a killed run's lock waits until the processes that it left have ended.
    return await unendedRuns(repository, sandbox, known).reduce(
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
  runs: readonly RunBrief[],
): string[] {
  const here = runs.filter((run) => run.worktree === worktree);
  const ids = here.filter(({ outcome }) => !outcome).map(({ id }) => id);
  // A run that is only starting, or whose state is damaged, cannot say where it works; it named its sandbox.
  const unread = !here.some(({ id }) => id === name) && existsSync(runPath(repository, name));
  return unread ? [...ids, name] : ids;
}

async function takeOwnerLock(repository: Repository, name: string): Promise<Lock> {
  const lock = await acquireLock(ownerPath(repository, name), WAIT_MS);
  if (!lock) throw busy(name);
  return lock;
}

function isVisited(repository: Repository, name: string): boolean {
  const folder = visitsPath(repository, name);
  return listFolder(folder).some((visit) => isLocked(join(folder, visit)));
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

function visitsPath(repository: Repository, name: string): string {
  return join(repository.stateDir, "locks", `${name}.visits`);
}
