import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** A path in the user's own cst folder. */
export function userPath(...parts: string[]): string {
  return resolve(process.env.CST_HOME || join(homedir(), ".cst"), ...parts);
}

/** The folder in the user's home where check trees lie by default. */
export const CHECK_TREES = "cst-checks";

/** A path in the installed package, from the bundle or from the sources. */
export function packagePath(...parts: string[]): string {
  let root = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(root, "package.json")) && root !== dirname(root)) root = dirname(root);
  return join(root, ...parts);
}

/** Where `prompts/` or `compositions/` are looked for, the first match winning. */
export function searchFolders(root: string, folder: string) {
  return [
    { source: "repository", path: join(root, ".cst", folder) },
    { source: "user", path: userPath(folder) },
    { source: "built-in", path: packagePath(folder) },
  ] as const;
}

/** Where a working tree keeps the handoff and the roles' documents. */
export const WORK_FOLDER = ".cst/work";

export function documentPath(tree: string, name: string): string {
  return join(tree, WORK_FOLDER, name);
}

/** A path as a person typed it, where no shell has expanded its `~`. */
export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|\/)/, homedir);
}

export function withTilde(path: string): string {
  return path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;
}
