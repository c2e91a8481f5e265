import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { readText } from "../../platform/read-text.js";
import { statsOf } from "../../platform/real-path.js";
import type { IsToolFile } from "../ecosystem.js";

/** Where a tree keeps its own Python environment. */
export const VENV = ".venv";
/** The folder in it that PYTHONPATH names, so that any other interpreter imports the tree's code too. */
export const START_UP = "cst-start-up";
export const PROJECT_FILE =
  /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|pytest\.ini|tox\.ini)$/;
/** What an environment has before any package is installed. */
const EMPTY_VENV =
  /^(pyvenv\.cfg|\.gitignore|\.lock|CACHEDIR\.TAG|lib64|bin\/((de)?activate|python|pydoc)[\w.]*|.*\/_virtualenv\.(py|pth))$/i;

export function isVenv(...folder: string[]): boolean {
  return existsSync(join(...folder, "pyvenv.cfg"));
}

/** The folders that hold a Python project, outermost first. A virtual environment at the top marks one too. */
export function pythonFolders(checkout: string, files: string[]): string[] {
  const marked = files
    .filter((file) => PROJECT_FILE.test(basename(file)) && !/^(docs?|examples?)\//.test(file))
    .map(dirname);
  const folders = new Set([...(environmentIn(checkout) ? ["."] : []), ...marked]);
  return [...folders].sort((a, b) => a.length - b.length);
}

export function environmentIn(folder: string): string | undefined {
  return [VENV, "venv", "env"].map((name) => interpreterOf(join(folder, name))).find(Boolean);
}

export function interpreterOf(environment: string): string | undefined {
  const python = join(environment, "bin/python");
  return existsSync(python) ? python : undefined;
}

/** An installer lists a package's files in its RECORD, which it writes last. */
export function recordedFiles(folder: string): IsToolFile | undefined {
  if (!isVenv(folder)) return undefined;
  const installedAt = new Map<string, number>();
  for (const python of peekFolder(join(folder, "lib"))) {
    const packages = join(folder, "lib", python, "site-packages");
    for (const name of peekFolder(packages).filter((each) => each.endsWith(".dist-info"))) {
      const record = join(packages, name, "RECORD");
      const time = statsOf(record)?.ctimeMs ?? 0;
      for (const line of readText(record)?.split(/\r?\n/) ?? [])
        installedAt.set(join(packages, line.replace(/,[^,]*,[^,]*$/, "")), time);
    }
  }
  return (file, { mtimeMs }) =>
    mtimeMs <= (installedAt.get(file) ?? -1) || EMPTY_VENV.test(relative(folder, file));
}
