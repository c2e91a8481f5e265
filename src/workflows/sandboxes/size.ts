import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { execa } from "execa";
import pLimit from "p-limit";
import type { Sandbox } from "../../sandbox/record.js";

/** The disk space that each sandbox's folder takes, largest first. */
export async function measureSandboxes(sandboxes: readonly Sandbox[]) {
  const sizes = await pLimit(availableParallelism()).map(sandboxes, async ({ name, worktree }) => ({
    name,
    worktree,
    bytes: existsSync(worktree) ? await diskUse(worktree) : 0,
  }));
  return sizes.sort((a, b) => b.bytes - a.bytes);
}

async function diskUse(path: string): Promise<number> {
  // du exits 1 when a file goes while it counts, and still gives its total.
  const { stdout, message } = await execa("du", ["-sk", path], { reject: false });
  if (!stdout) throw new Error(message);
  return Number.parseInt(stdout, 10) * 1024;
}
