import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import fastGlob from "fast-glob";
import { loadConfig } from "../platform/config/load.js";
import { unusedPath, writeAtomic } from "../platform/files.js";
import { userPath } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import { plural, someOf } from "../text/text.js";
import { findDuplicates } from "./duplicates.js";
import type { Scope } from "./folders.js";
import { openLibrary, type Skill } from "./library.js";
import { readLesson } from "./skill.js";
import { readUses } from "./use.js";

export interface StaleSkill {
  id: string;
  title: string;
  scope: Scope;
  path: string;
  reasons: { kind: "duplicate" | "files-gone" | "unused"; detail: string }[];
}

const DAY_MS = 86_400_000;
const QUOTED_PATH = /`(\w[\w.-]*(?:\/[\w.-]+)+\.[a-z]\w{0,5})(?::\d+)*`/g;

/** Skills that repeat another, are about files that are all gone, or are old and were never used. */
export function staleSkills(
  repository: Repository | undefined,
  unusedDays = loadConfig(repository?.root).skills.unusedDays,
): StaleSkill[] {
  const { skills, postings } = openLibrary(repository?.root);
  const useOf = readUses(repository);
  const entries = skills.map((skill, position) => ({
    skill,
    position,
    gone: repository && skill.scope === "repository" ? goneFiles(repository.root, skill) : [],
    uses: useOf(skill)?.uses ?? 0,
  }));
  const duplicates = new Map<number, number>();
  const bestFirst = entries.toSorted(
    (a, b) => a.gone.length - b.gone.length || b.uses - a.uses || b.skill.modifiedMs - a.skill.modifiedMs,
  );
  // Duplicates are sought within one folder only. A skill in both the repository's and the user's is needed
  // in both: teammates lack the one, and other projects the other.
  for (const scope of new Set(skills.map((skill) => skill.scope))) {
    const order = bestFirst.filter(({ skill }) => skill.scope === scope).map(({ position }) => position);
    for (const [copy, original] of findDuplicates(postings, order)) duplicates.set(copy, original);
  }

  return entries.flatMap(({ skill: { id, title, scope, path, modifiedMs }, position, gone, uses }) => {
    const original = skills[duplicates.get(position) ?? -1];
    const days = Math.max(0, Math.floor((Date.now() - modifiedMs) / DAY_MS));
    const reasons: StaleSkill["reasons"] = [];
    if (original) reasons.push({ kind: "duplicate", detail: `nearly the same as ${original.id}` });
    if (gone.length > 0)
      reasons.push({ kind: "files-gone", detail: `its files are gone: ${someOf(gone, 3)}` });
    if (uses === 0 && days >= unusedDays)
      reasons.push({ kind: "unused", detail: `never used in ${plural(days, "day")}` });
    return reasons.length > 0 ? [{ id, title, scope, path, reasons }] : [];
  });
}

/** The files that a skill is about, if none is left: those it lists, else the paths that it quotes. */
function goneFiles(root: string, { path }: Skill): string[] {
  const { files, body } = readLesson(path);
  const named = files.length > 0 ? files : [...body.matchAll(QUOTED_PATH)].map(([, quoted = ""]) => quoted);
  const exists = (file: string) =>
    existsSync(resolve(root, file)) ||
    (file.includes("*") && fastGlob.sync(file, { cwd: root, dot: true, suppressErrors: true }).length > 0);
  return named.some(exists) ? [] : [...new Set(named)];
}

/** Takes a skill out of use, and gives the path of its copy in the archive. */
export function archiveSkill(repository: Repository | undefined, { scope, path }: StaleSkill): string {
  const home = repository && scope === "repository" ? repository.stateDir : userPath();
  const archived = unusedPath(join(home, "archive", "skills", basename(path)));
  // Copied and then deleted, since a rename fails when git's directory is on another disk.
  writeAtomic(archived, readFileSync(path));
  rmSync(path);
  return archived;
}
