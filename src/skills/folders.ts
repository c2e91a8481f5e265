import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { userPath } from "../platform/paths.js";
import { hasCode, messageOf } from "../text/errors.js";

export type Scope = "repository" | "user";

export interface SkillFile {
  /** The file's stem. */
  id: string;
  scope: Scope;
  path: string;
  modifiedMs: number;
  /** Changes with the file. Undefined just after a write, when another could get the same timestamp. */
  stamp: number | undefined;
}

const MARKDOWN = /\.(md|markdown)$/i;
const NO_SKILL = /^(\.|readme(\.md|\.markdown)?$)/i;

export function repositoryFolder(root: string): string {
  return join(root, ".cst", "skills");
}

export function userSkillsFolder(): string {
  return userPath("skills");
}

/** The ids alone, without the look at each file that `scanSkills` takes. */
export function skillIds(root: string | undefined): string[] {
  const folders = [...(root === undefined ? [] : [repositoryFolder(root)]), userSkillsFolder()];
  const names = folders.flatMap((folder) => entriesOf(folder, []).map(({ name }) => name));
  const files = names.filter((name) => MARKDOWN.test(name) && !NO_SKILL.test(name));
  return [...new Set(files.map((name) => name.replace(MARKDOWN, "")))];
}

/** Every skill file in force. A repository's skill replaces the user's of the same id. */
export function scanSkills(root: string | undefined): { files: SkillFile[]; problems: string[] } {
  const found = new Map<string, SkillFile>();
  const problems: string[] = [];
  const now = Date.now();
  const scan = (scope: Scope, folder: string, inside?: string) => {
    for (const entry of entriesOf(folder, problems)) {
      const id = entry.name.replace(MARKDOWN, "");
      const path = folder + sep + entry.name;
      if (NO_SKILL.test(entry.name)) continue;
      if (entry.isDirectory())
        problems.push(`${path} is a folder. Skills are read only from ${folder} itself.`);
      if (entry.isDirectory() || id === entry.name) continue;
      try {
        // A cloned repository must not get one of the user's own files into a prompt.
        if (inside && entry.isSymbolicLink() && !realpathSync(path).startsWith(realpathSync(inside) + sep))
          throw new Error("it links to a file outside the repository");
        const twin = found.get(id);
        if (twin?.scope === scope) throw new Error(`${twin.path} has the same id`);
        if (!twin) found.set(id, describe(id, scope, path, now));
      } catch (error) {
        problems.push(`Cannot use ${path}: ${messageOf(error)}.`);
      }
    }
  };
  if (root !== undefined && repositoryFolder(root) !== userSkillsFolder())
    scan("repository", repositoryFolder(root), root);
  scan("user", userSkillsFolder());
  return { files: [...found.values()], problems };
}

function entriesOf(folder: string, problems: string[]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (!hasCode(error, "ENOENT")) problems.push(`Cannot read ${folder}: ${messageOf(error)}.`);
    return [];
  }
}

function describe(id: string, scope: Scope, path: string, now: number): SkillFile {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a plain file");
  const { size, mtimeMs, ctimeMs } = stats;
  // Two writes within one tick of the file system's clock get the same times.
  const tick = ctimeMs % 1000 === 0 ? 2000 : 50;
  const stamp = now - ctimeMs > tick ? ctimeMs + size : undefined;
  return { id, scope, path, modifiedMs: mtimeMs, stamp };
}
