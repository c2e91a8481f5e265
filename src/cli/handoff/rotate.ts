import type { Repository } from "../../platform/repository.js";
import { archiveSkill, type StaleSkill, staleSkills } from "../../skills/stale.js";
import { plural, someOf } from "../../text/text.js";
import type { Context } from "../context.js";
import { askSome } from "../prompts.js";
import { printable } from "../style.js";
import type { CloseFlags } from "./close.js";
import { close, renderClosed } from "./close.js";

export function run(context: Context, flags: CloseFlags) {
  return close(context, "rotate", flags, async (closed, repository) => {
    const stale = staleSkills(repository).filter(({ id }) => id !== closed.skill?.id);
    const pruned = context.interactive && stale.length > 0 ? await prune(repository, stale) : [];
    const left = stale.filter(({ id }) => !pruned.includes(id));
    const ids = left.map(({ id }) => id);
    context.result({ ...closed, staleSkills: left, pruned }, () =>
      renderClosed(
        closed,
        pruned.length > 0 && `Archived ${plural(pruned.length, "skill")}: ${someOf(pruned)}`,
        ids.length > 0 &&
          `${plural(ids.length, "skill looks", "skills look")} stale (${someOf(ids, 3)}): cst skills prune`,
      ),
    );
  });
}

/** Archives the skills that the user picks, and gives their ids. */
async function prune(repository: Repository, stale: StaleSkill[]): Promise<string[]> {
  const picked = await askSome({
    message: "These skills look stale. Space picks those to archive; Enter goes on.",
    options: stale.map((skill) => ({
      value: skill,
      label: printable(`${skill.id}: ${skill.reasons.map(({ detail }) => detail).join("; ")}`),
    })),
    required: false,
    maxItems: 15,
  });
  if (!picked) return [];
  for (const skill of picked) archiveSkill(repository, skill);
  return picked.map(({ id }) => id);
}
