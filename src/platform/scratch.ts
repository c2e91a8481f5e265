import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { orNothing } from "../text/errors.js";

/** Gives `work` a temporary folder that only this user can enter, and deletes it afterwards. */
export async function inScratch<T>(
  work: (folder: string) => Promise<T>,
  start = join(tmpdir(), "cst-"),
): Promise<T> {
  const folder = realpathSync(mkdtempSync(start));
  try {
    return await work(folder);
  } finally {
    // A test may leave something that cannot be deleted, which is no reason to lose its result.
    orNothing(() => rmSync(folder, { recursive: true, force: true }));
  }
}

/** A temporary folder whose path leaves room for a socket's name: that has 104 bytes in all. */
export function inShortFolder<T>(prefix: string, work: (folder: string) => Promise<T>): Promise<T> {
  return inScratch(work, join(tmpdir().length > 40 ? "/tmp" : tmpdir(), prefix));
}
