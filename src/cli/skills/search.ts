import { loadCachedConfig } from "../../platform/config/cached.js";
import { SKILLS_DEFAULTS } from "../../platform/config/skills-defaults.js";
import { findRoot } from "../../platform/find-root.js";
import { recallSkills } from "../../skills/recall.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";

export async function run(context: Context, words: string[]) {
  const root = findRoot(context.cwd);
  const config = (await loadCachedConfig(root)) ?? { skills: SKILLS_DEFAULTS };
  const { matches, problems } = recallSkills({ root, query: words.join(" "), config });
  for (const problem of problems) context.warn(problem);
  // Not a table: measuring text for one would take a fifth of the whole search.
  const lines = matches.map(
    ({ id, title, score }) => `${score.toFixed(2)}  ${style.bold(printable(id))}\n      ${printable(title)}`,
  );
  context.result(matches, () => lines.join("\n") || "No skill matches, so none would go into the prompt.");
}
