import { archiveSkill, type StaleSkill, staleSkills } from "../../skills/stale.js";
import { usageError } from "../../text/errors.js";
import { plural } from "../../text/text.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";
import { table } from "../table.js";
import { openSkills, pickSkill } from "./open.js";

interface PruneOptions {
  remove?: boolean;
  unusedDays?: number;
}

export async function run(context: Context, ids: string[], { remove, unusedDays }: PruneOptions) {
  if (ids.length > 0 && !remove)
    throw usageError("Naming skills needs --remove.", "To archive them, add --remove.");
  const { repository, skills } = openSkills(context);
  const stale = staleSkills(repository, unusedDays);
  if (!remove || (ids.length === 0 && stale.length === 0))
    return context.result(stale, () => renderStale(stale, unusedDays));

  // Every name is resolved first, so that a mistyped one leaves all skills in place.
  const named = [...new Set(ids.map((query) => pickSkill(skills, query)))].map(
    ({ id, title, scope, path }) =>
      stale.find((skill) => skill.id === id) ?? { id, title, scope, path, reasons: [] },
  );
  const removed = (ids.length > 0 ? named : stale).map((skill) => ({
    ...skill,
    archivedAs: archiveSkill(repository, skill),
  }));
  context.result(removed, () =>
    printable(removed.map(({ id, archivedAs }) => `Archived ${id} as ${archivedAs}`).join("\n")),
  );
}

function renderStale(stale: StaleSkill[], unusedDays: number | undefined): string {
  if (stale.length === 0) {
    const hint =
      unusedDays === 0 ? "" : " To include new skills that no run has used yet, add --unused-days 0.";
    return `Nothing to prune.${hint}`;
  }
  const rows = table(stale, [
    { title: "skill", text: ({ id }) => id },
    { title: "scope", text: ({ scope }) => scope },
    { title: "why", text: ({ reasons }) => reasons.map(({ detail }) => detail).join("; "), shrink: true },
  ]);
  return `${rows}\n\nNothing was removed. To archive ${plural(stale.length, "skill")}, add --remove, or name some: cst skills prune --remove <id>`;
}
