import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { unusedPath } from "../../platform/files.js";
import { findStateDir, gitDirOf } from "../../platform/find-root.js";
import { irreplaceable } from "../generated.js";
import { describeFiles, keepFiles } from "../rescue.js";
import type { Job } from "./job.js";

/** Archives what a person or an agent has put in folders that are about to be filled anew, and says so. */
export function setAside({ tree, source }: Job, folders: string[]): string[] {
  // Nobody works in a check tree, which is a repository of its own.
  if (gitDirOf(tree) === join(tree, ".git")) return [];
  const files = irreplaceable(
    tree,
    folders.filter((folder) => existsSync(join(tree, folder))),
    source,
  );
  if (files.length === 0) return [];
  const archive = unusedPath(join(findStateDir(tree), "archive", "replaced", basename(tree)));
  keepFiles(tree, files, archive);
  return [`kept ${describeFiles(files)} in ${archive}`];
}
