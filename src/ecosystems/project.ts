import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { parse } from "yaml";
import { MB, readText } from "../platform/read-text.js";

/** A folder as an ecosystem looks at it. Paths are relative to it. */
export interface Project {
  root: string;
  /** What is directly in it. */
  names(): string[];
  /** Whether it has any of these. */
  has(...paths: string[]): boolean;
  /** Empty for a missing file. */
  text(path: string): string;
  yaml(path: string): unknown;
  glob(patterns: string[], options?: { followSymbolicLinks: boolean }): string[];
  within(folder: string): Project;
}

export function openProject(root: string): Project {
  const text = (path: string) => readText(join(root, path), 16 * MB) ?? "";
  return {
    root,
    names: () => readdirSync(root).sort(),
    has: (...paths) => paths.some((path) => existsSync(join(root, path))),
    text,
    // The tool that owns a broken file will name its fault.
    yaml: (path) => text(path) && parse(text(path), { logLevel: "silent" }),
    glob: (patterns, options) =>
      fastGlob
        .sync(patterns, { cwd: root, ignore: ["**/node_modules/**"], suppressErrors: true, ...options })
        .sort(),
    within: (folder) => openProject(join(root, folder)),
  };
}
