import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { parse } from "yaml";
import { MB, readText } from "../platform/read-text.js";

export type Project = ReturnType<typeof openProject>;

/** A folder as an ecosystem looks at it. Paths are relative to it. */
export function openProject(root: string) {
  const text = (path: string) => readText(join(root, path), 16 * MB) ?? "";
  const search = { cwd: root, ignore: ["**/node_modules/**"], suppressErrors: true };
  return {
    root,
    /** What is directly in it. */
    names: () => readdirSync(root).sort(),
    /** Whether it has any of these. */
    has: (...paths: string[]) => paths.some((path) => existsSync(join(root, path))),
    /** Empty for a missing file. */
    text,
    /** It does not throw: the tool that owns a broken file will name its fault. */
    yaml: (path: string): unknown => text(path) && parse(text(path), { logLevel: "silent" }),
    glob: (patterns: string[], options?: { followSymbolicLinks: boolean }) =>
      fastGlob.sync(patterns, { ...search, ...options }).sort(),
    within: (folder: string) => openProject(join(root, folder)),
  };
}
