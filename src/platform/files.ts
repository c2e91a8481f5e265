import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Replaces a file in one step, so that a crash leaves the old content or the new. */
export function writeAtomic(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content);
}

/** The first of `path`, `path-2`, `path-3`… that is free. */
export function unusedPath(path: string): string {
  let candidate = path;
  for (let serial = 2; existsSync(candidate); serial++) candidate = `${path}-${serial}`;
  return candidate;
}

/** For a file that is made again when needed, and so is not worth waiting for the disk. */
export function writeScratch(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { fsync: false, mode });
}
