import { join } from "node:path";
import * as z from "zod";
import { withLock } from "../platform/lock.js";
import { userPath } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import { readState, writeState } from "../platform/state.js";
import { CstError } from "../text/errors.js";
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
      const state: z.infer<typeof useSchema> = { version: 1, skills: [...uses.values()] };
      writeState(path, state);
    });
  }
}

/** Gives a look-up of how often a skill went into a prompt. */
export function readUses(
  repository: Repository | undefined,
): (skill: { id: string; scope: Scope }) => SkillUse | undefined {
  const uses = {
    repository: repository && readUseFile(usePath(repository, "repository")),
    user: readUseFile(usePath(repository, "user")),
  };
  return ({ id, scope }) => uses[scope]?.get(id);
}

/** A user's skill is counted in one place, or every other repository would call it unused. */
function usePath(repository: Repository | undefined, scope: Scope): string {
  return join(
    repository && scope === "repository" ? repository.stateDir : userPath("history"),
    "skill-use.json",
  );
}

function readUseFile(path: string): Map<string, SkillUse> {
  try {
    return new Map(readState(path, useSchema)?.skills.map((use) => [use.id, use]));
  } catch (error) {
    // The counts only inform pruning: losing them must not stop a run.
    if (error instanceof CstError) return new Map();
    throw error;
  }
}
