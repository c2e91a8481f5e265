import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeAtomic } from "../platform/files.js";
import { userPath } from "../platform/paths.js";
import { orNothing } from "../text/errors.js";

const DIGEST_LENGTH = 40;

/** The text that this very build of cst stored under `key`; undefined when it is absent or damaged. */
export function readCache(key: string): string | undefined {
  const bytes = orNothing(() => readFileSync(cachePath(key)));
  if (!bytes) return undefined;
  const content = bytes.subarray(DIGEST_LENGTH);
  return bytes.toString("latin1", 0, DIGEST_LENGTH) === checksum(content) ? content.toString() : undefined;
}

export function writeCache(key: string, content: string): void {
  // With a full or read-only disk, a search is slower and just as right.
  orNothing(() => writeAtomic(cachePath(key), checksum(content) + content));
}

function cachePath(key: string): string {
  return userPath("cache", "skills", createHash("sha1").update(key).digest("hex"));
}

/** Includes the installed program's identity, since another version may split text into other terms. */
function checksum(content: string | Buffer): string {
  const { ctimeMs } = statSync(fileURLToPath(import.meta.url));
  return createHash("sha1")
    .update(`${import.meta.url} ${ctimeMs}`)
    .update(content)
    .digest("hex");
}
