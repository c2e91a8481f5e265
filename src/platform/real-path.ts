import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { orNothing } from "../text/errors.js";

const MAX_LINKS = 40;

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Where a write to `path` would land: symlinks are followed, also those whose target does not exist yet. */
export function realTarget(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (path === dirname(path) || !isAbsolute(path)) return path;
    const entry = realEntry(path, links);
    if (links >= MAX_LINKS || !statsOf(entry)?.isSymbolicLink()) return entry;
    const target = readlinkSync(entry);
    return realTarget(isAbsolute(target) ? target : `${dirname(entry)}/${target}`, links + 1);
  }
}

/** The directory entry that a path names, which may itself be a link. */
export function realEntry(path: string, links = 0): string {
  return join(realTarget(dirname(path), links), basename(path));
}

export function statsOf(path: string): Stats | undefined {
  return orNothing(() => lstatSync(path));
}

/** When a file last changed. A deleted one has left that time on its folder. */
export function lastChange(path: string): number {
  return statsOf(path)?.ctimeMs ?? lastChange(dirname(path));
}
