import { readLesson } from "../../skills/skill.js";
import { asParagraphs } from "../../text/text.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { openSkills, pickSkill } from "./open.js";

export function run(context: Context, query: string) {
  const { id, scope, path } = pickSkill(openSkills(context).skills, query);
  context.result({ id, scope, path, ...readLesson(path) }, ({ title, body, files }) =>
    asParagraphs([
      `${style.bold(printable(title))}\n${style.dim(printable(path))}`,
      printable(body),
      files.length > 0 && printable(`Files: ${files.join(", ")}`),
    ]),
  );
}
