import { readUses } from "../../skills/use.js";
import type { Context } from "../context.js";
import { printTable } from "../table.js";
import { openSkills } from "./open.js";

export function run(context: Context) {
  const { repository, skills } = openSkills(context);
  const useOf = readUses(repository);
  const rows = skills.map(({ id, title, scope, path }) => {
    const { uses = 0, lastUsedAt = null } = useOf({ id, scope }) ?? {};
    return { id, title, scope, path, uses, lastUsedAt };
  });
  printTable(context, rows, 'No skills yet. Add one: cst skills add "<title>" "<lesson>"', [
    { title: "skill", text: ({ id }) => id, shrink: true },
    { title: "scope", text: ({ scope }) => scope },
    { title: "uses", text: ({ uses }) => String(uses), align: "right" },
    { title: "title", text: ({ title }) => title, shrink: true },
  ]);
}
