import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { unusedPath, writeAtomic } from "../platform/files.js";
import { userPath } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import type { Scope } from "./folders.js";

/** Takes a skill out of use, and gives the path of its copy in the archive. */
export function archiveSkill(
  repository: Repository | undefined,
  { scope, path }: { scope: Scope; path: string },
): string {
  const home = repository && scope === "repository" ? repository.stateDir : userPath();
  const archived = unusedPath(join(home, "archive", "skills", basename(path)));
  // Copied and then deleted, since a rename fails when git's directory is on another disk.
  writeAtomic(archived, readFileSync(path));
  rmSync(path);
  return archived;
}
