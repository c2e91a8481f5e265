import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withLease } from "../platform/lease.js";
import { isLocked, withLock } from "../platform/lock.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { runPath } from "./paths.js";

/** Long enough to outlast another command that only looks at the lock. */
const GLANCE_MS = 200;
const POLL_MS = 100;
const STOP_WAIT_MS = 20_000;

export function isLive(repository: Repository, id: string): boolean {
  return isLocked(runPath(repository, id, "owner.lock"));
}

export function stillWorking(id: string, where = ""): CstError {
  return new CstError(
    "run-live",
    `Run ${id} is still working${where}.`,
    `Watch it: cst compose logs ${id} --follow\nStop it: cst compose stop ${id}`,
  );
}

/** Does `work` as the run's only owner, once every process that a killed owner left has ended. */
export function ownRun<T>(repository: Repository, id: string, work: () => Promise<T>): Promise<T> {
  const asOwner = () => {
    rmSync(runPath(repository, id, "stop"), { force: true });
    return withLock(runPath(repository, id, "lease.lock"), ({ fd }) => withLease(fd, work));
  };
  return withLock(runPath(repository, id, "owner.lock"), asOwner, {
    waitMs: GLANCE_MS,
    busy: stillWorking(id),
  });
}

/**
 * Asks a run to pause and waits until it has. The request is a file, not a signal: a process id may have
 * been reused, and one process may own many runs.
 */
export async function stopRun(repository: Repository, id: string): Promise<void> {
  writeFileSync(runPath(repository, id, "stop"), "");
  const deadline = Date.now() + STOP_WAIT_MS;
  while (isLive(repository, id)) {
    if (Date.now() > deadline) {
      throw new CstError(
        "run-unresponsive",
        `Run ${id} has not stopped yet.`,
        "If it is suspended, continue it with `fg`; it will then stop.",
        1,
      );
    }
    await sleep(POLL_MS);
  }
}

/** Calls `onStop` when another process asks the run to stop. Gives a function that ends the watch. */
export function watchForStop(repository: Repository, id: string, onStop: () => void): () => void {
  const timer = setInterval(() => existsSync(runPath(repository, id, "stop")) && onStop(), POLL_MS);
  return () => clearInterval(timer);
}

/** A sandbox can have had many runs, but only one may work in it at a time. */
export function holdSandbox<T>({ stateDir }: Repository, name: string, work: () => Promise<T>): Promise<T> {
  const cause = `Another run is working in the sandbox ${name}.`;
  const busy = new CstError("sandbox-live", cause, "Wait for it, or stop it: cst compose stop");
  return withLock(join(stateDir, "locks", `${name}.lock`), work, { waitMs: GLANCE_MS, busy });
}
