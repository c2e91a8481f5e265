import { findRepository } from "../../platform/find-root.js";
import type { Repository } from "../../platform/repository.js";
import { openLibrary, type Skill } from "../../skills/library.js";
import { pickByPrefix } from "../../text/pick-by-prefix.js";
import type { Context } from "../context.js";

/** The skills in force here, with a warning for each bad file. Outside a repository, the user's alone. */
export function openSkills(context: Context): { repository?: Repository; skills: Skill[] } {
  const repository = findRepository(context.cwd);
  const { skills, problems } = openLibrary(repository?.root);
  for (const problem of problems) context.warn(problem);
  return { repository, skills };
}

export function pickSkill(skills: readonly Skill[], query: string): Skill {
  const ids = skills.map(({ id }) => id);
  return skills[
    ids.indexOf(pickByPrefix(query.replace(/\.md$/, ""), ids, "skill", "cst skills list"))
  ] as Skill;
}
