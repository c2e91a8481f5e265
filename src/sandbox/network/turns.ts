import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { acquireLock } from "../../platform/lock.js";
import { userPath } from "../../platform/paths.js";
import { networkKind } from "./kind.js";

/** Names the lock that a command runs under, so that a cst which the command starts does not wait for it. */
export const TURN_VARIABLE = "CST_HOST_TURN";

export function turnLock(): string {
  return userPath("cache", "host-network.lock");
}

/** Whether commands use the host's ports or servers, where two at once could disturb each other. */
export async function sharesHost(config: SandboxConfig): Promise<boolean> {
  return config.hostServices.length > 0 || (await networkKind(config)) === "host";
}

/** Runs a command once no other that shares the host is running, in any of this user's cst processes. */
export async function inTurn<T>(
  options: { config: SandboxConfig; signal?: AbortSignal; onWait?(): void },
  work: () => Promise<T>,
): Promise<T> {
  const { config, signal, onWait } = options;
  const path = turnLock();
  if (process.env[TURN_VARIABLE] === path || !(await sharesHost(config))) return work();
  let lock = await acquireLock(path, 0);
  if (!lock) onWait?.();
  lock ??= await acquireLock(path, Number.POSITIVE_INFINITY, signal);
  try {
    signal?.throwIfAborted();
    return await work();
  } finally {
    lock?.release();
  }
}
