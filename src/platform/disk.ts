import { statfsSync } from "node:fs";
import { CstError } from "../text/errors.js";

/** A program that fails for want of space deletes what it had begun, which leaves a little. */
const FULL_BYTES = 256 * 1024;

/** Whether a program that failed in `folder`, saying `output`, ran out of space. Few say so every time. */
export function ranOutOfSpace(folder: string, output: string): boolean {
  if (/No space left on device|Out of diskspace|Disk quota exceeded|ENOSPC|EDQUOT/i.test(output)) return true;
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some network file systems report no size at all.
    return blocks > 0 && bavail * bsize < FULL_BYTES;
  } catch {
    return false;
  }
}

export function diskFull(what: string): CstError {
  return new CstError("disk-full", `The disk is full: ${what}`, "Free some disk space, then try again.", 1);
}
