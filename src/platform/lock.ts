import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { CstError } from "../text/errors.js";

/** A kernel lock: it is free the moment its holder dies, however it dies. */
export interface Lock {
  fd: number;
  release(): void;
}

/** Takes the lock, or gives undefined when another holder keeps it for longer than `waitMs` or past an abort. */
export async function acquireLock(
  path: string,
  waitMs: number,
  signal?: AbortSignal,
): Promise<Lock | undefined> {
  mkdirSync(dirname(path), { recursive: true });
  const fd = openSync(path, "a+");
  const deadline = Date.now() + waitMs;
  while (!tryLock(fd)) {
    if (Date.now() >= deadline || signal?.aborted) {
      closeSync(fd);
      return undefined;
    }
    await sleep(10);
  }
  return { fd, release: () => closeSync(fd) };
}

/** Does `work` under the lock. Throws `busy` if another holder keeps it for longer than `waitMs`. */
export async function withLock<T>(
  path: string,
  work: (lock: Lock) => T | Promise<T>,
  { waitMs = 120_000, busy }: { waitMs?: number; busy?: CstError } = {},
): Promise<T> {
  const lock = await acquireLock(path, waitMs);
  if (!lock)
    throw (
      busy ??
      new CstError("locked", `Another process holds ${path}.`, "Wait for it to end, then try again.", 1)
    );
  try {
    return await work(lock);
  } finally {
    lock.release();
  }
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const fd = openSync(path, "r");
  try {
    return !tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}
