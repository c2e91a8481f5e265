import { relative, resolve } from "node:path";
import { findRoot } from "../../platform/find-root.js";
import { MB } from "../../platform/read-text.js";
import { type Lesson, parseLesson } from "../../skills/skill.js";
import { writeSkill } from "../../skills/write.js";
import { bothGiven } from "../../text/errors.js";
import type { Context } from "../context.js";
import { readInput } from "../read-input.js";
import { printable } from "../style.js";

interface AddOptions {
  from?: string;
  about?: string[];
  user?: boolean;
}

export async function run(
  context: Context,
  title: string | undefined,
  words: string[],
  { from, about = [], user }: AddOptions,
) {
  if (from !== undefined && words.length > 0) throw bothGiven("a lesson", "--from");
  const root = findRoot(context.cwd);
  const lesson = from === undefined ? undefined : await lessonFrom(from);
  const files = about.map((path) => (root === undefined ? path : relative(root, resolve(context.cwd, path))));
  const written = writeSkill({
    root,
    scope: user ? "user" : "repository",
    title: title ?? lesson?.title ?? "",
    body: lesson ? lesson.body || lesson.title : words.join(" "),
    files: [...(lesson?.files ?? []), ...files],
    tags: lesson?.tags,
  });
  context.result(written, ({ id, path, created }) =>
    printable(`${created ? "Saved" : "Already saved as"} ${id}\n${path}`),
  );
}

async function lessonFrom(file: string): Promise<Lesson> {
  return parseLesson(await readInput(file, MB), file === "-" ? "The lesson on stdin" : file);
}
