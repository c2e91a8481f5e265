// Linux drops the cover of a hidden file when a program outside the sandbox replaces that file, as Claude Code
// does with ~/.claude.json while it works. So such a file's folder is pinned: the sandbox gets a folder of
// its own there, with each of the other entries mounted into it.
import { readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { isInside, realTarget, statsOf } from "../../platform/real-path.js";
import { orNothing } from "../../text/errors.js";

/** Each entry costs a mount for each command. */
const MOST_ENTRIES = 500;

/** The folders at or below the home folder that hold one of these hidden files, outer ones first. */
export function foldersToPin(hidden: string[], writable: string[]): string[] {
  const home = realTarget(homedir());
  // A container's user may have no home but the root.
  if (home === "/") return [];
  const folders = hidden.filter((path) => statsOf(path)?.isFile()).map((path) => dirname(path));
  return [...new Set(folders)]
    .filter((folder) => isInside(home, folder))
    .filter((folder) => ![...writable, ...hidden].some((outer) => isInside(outer, folder)))
    .filter((folder) => peekFolder(folder).length <= MOST_ENTRIES)
    .sort();
}

/** Arguments for bwrap that rebuild a folder without its hidden entries. */
export function pinArguments(folder: string, hidden: string[]): string[] {
  const entries = peekFolder(folder)
    .map((name) => join(folder, name))
    // A network folder whose connection is lost has no stats, and cannot be mounted.
    .filter((path) => !hidden.includes(path) && statsOf(path))
    .flatMap((path) => {
      const target = orNothing(() => readlinkSync(path));
      return target ? ["--symlink", target, path] : ["--ro-bind-try", path, path];
    });
  return ["--tmpfs", folder, ...entries];
}
