import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import type { Repository } from "../../platform/repository.js";

/**
 * Shell lines that let `git status` and `git diff` work with Git LFS, which stores each file that git compares,
 * where git's directory is read-only. What is stored here is thrown away, so only a shell that cannot commit gets them.
 */
export function ownLfsStorage({ commonDir }: Repository, temporary: string): string[] {
  if (!existsSync(join(commonDir, "lfs"))) return [];
  return [
    'export "GIT_CONFIG_KEY_$((GIT_CONFIG_COUNT))=lfs.storage"',
    `export "GIT_CONFIG_VALUE_$((GIT_CONFIG_COUNT))="${quote(join(temporary, "lfs"))}`,
    "export GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))",
  ];
}
