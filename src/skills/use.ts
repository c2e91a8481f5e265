import { join } from "node:path";
import * as z from "zod";
import { withLock } from "../platform/lock.js";
import { userPath } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import { readState, writeState } from "../platform/state.js";
import { CstError, orFailure } from "../text/errors.js";
import { type Scope, scanSkills } from "./folders.js";

const useSchema = z.object({
  version: z.literal(1),
  skills: z.array(z.object({ id: z.string(), uses: z.int(), lastUsedAt: z.iso.datetime() })),
});

export type SkillUse = z.infer<typeof useSchema>["skills"][number];

/** Notes that these skills went into a prompt. */
export async function recordUse(repository: Repository, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  const used = scanSkills(repository.root).files.filter(({ id }) => ids.includes(id));
  for (const scope of new Set(used.map((skill) => skill.scope))) {
    const path = usePath(repository, scope);
    await withLock(`${path}.lock`, () => {
      const uses = readUseFile(path);
      for (const { id } of used.filter((skill) => skill.scope === scope))
        uses.set(id, { id, uses: (uses.get(id)?.uses ?? 0) + 1, lastUsedAt: new Date().toISOString() });
      writeState(path, { version: 1, skills: [...uses.values()] });
    });
  }
}

/** Gives a look-up of how often a skill went into a prompt. */
export function readUses(repository: Repository | undefined) {
  const uses = {
    repository: repository && readUseFile(usePath(repository, "repository")),
    user: readUseFile(usePath(repository, "user")),
  };
  return ({ id, scope }: { id: string; scope: Scope }) => uses[scope]?.get(id);
}

/** A user's skill is counted in one place, or every other repository would call it unused. */
function usePath(repository: Repository | undefined, scope: Scope): string {
  const folder = repository && scope === "repository" ? repository.stateDir : userPath("history");
  return join(folder, "skill-use.json");
}

function readUseFile(path: string): Map<string, SkillUse> {
  const state = orFailure(() => readState(path, useSchema));
  // The counts only inform pruning: losing them must not stop a run.
  return new Map(state instanceof CstError ? [] : state?.skills.map((use) => [use.id, use]));
}
