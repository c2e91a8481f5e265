import { randomUUID } from "node:crypto";
import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { writeAtomic } from "../platform/files.js";
import { MB, tooLarge } from "../platform/read-text.js";
import { redactStrings } from "../privacy/secrets/redact.js";
import { CstError, hasCode, orFailure } from "../text/errors.js";
import { slugify } from "../text/text.js";
import { repositoryFolder, type Scope, scanSkills, userSkillsFolder } from "./folders.js";
import { openLibrary } from "./library.js";
import { type Lesson, parseLesson, readLesson } from "./skill.js";

export interface NewSkill {
  /** Undefined outside a repository, where only the user's folder can be written. */
  root: string | undefined;
  scope: Scope;
  title: string;
  body: string;
  files?: readonly string[];
  tags?: readonly string[];
  /** What taught the lesson, such as a run's id. */
  source?: string;
}

type Place = Pick<NewSkill, "root" | "scope">;

export interface WrittenSkill {
  id: string;
  path: string;
  /** False when the same lesson was already there. */
  created: boolean;
}

/** Saves a lesson under an id that no other skill has. The same lesson twice gives one file. */
export function writeSkill(skill: NewSkill): WrittenSkill {
  return skillWriter(skill)(skill);
}

/** `writeSkill` for many lessons: the folders are looked through once. */
export function skillWriter(place: Place): (skill: Omit<NewSkill, keyof Place>) => WrittenSkill {
  const folder = folderFor(place);
  const byTitle = new Map<string, Omit<WrittenSkill, "created">[]>();
  const note = (title: string, id: string, path: string) =>
    byTitle.set(plain(title), [...(byTitle.get(plain(title)) ?? []), { id, path }]);
  for (const { scope, title, id, path } of openLibrary(place.root).skills)
    if (scope === place.scope) note(title, id, path);
  // An id from the other folder would hide one of the two skills.
  const others = scanSkills(place.root).files.filter(({ scope }) => scope !== place.scope);
  const taken = new Set(["readme", ...others.map(({ id }) => id)]);

  return (skill) => {
    const text = render(redactStrings(skill));
    const lesson = parseLesson(text, "The skill");
    const twin = byTitle.get(plain(lesson.title))?.find(({ path }) => holds(path, lesson));
    if (twin) return { ...twin, created: false };
    const written = save(folder, text, lesson, taken);
    note(lesson.title, written.id, written.path);
    return written;
  };
}

/** Adds each id that it tries to `taken`. */
function save(folder: string, text: string, lesson: Lesson, taken: Set<string>): WrittenSkill {
  const slug = slugify(lesson.title, 60) || "skill";
  const temporary = join(folder, `.${randomUUID()}`);
  writeAtomic(temporary, text);
  try {
    for (let serial = 1; ; serial++) {
      const id = serial === 1 ? slug : `${slug}-${serial}`;
      if (taken.has(id)) continue;
      taken.add(id);
      const path = join(folder, `${id}.md`);
      if (claim(temporary, path)) return { id, path, created: true };
      // Another process may have saved the same lesson since the folder was looked through.
      if (holds(path, lesson)) return { id, path, created: false };
    }
  } finally {
    rmSync(temporary);
  }
}

function folderFor({ root, scope }: Place): string {
  if (scope === "user") return userSkillsFolder();
  if (root !== undefined) return repositoryFolder(root);
  throw new CstError(
    "no-repository",
    "There is no repository here to keep the skill in.",
    "Change to your project's folder, or add --user to keep it for all your projects.",
  );
}

function render({ title, body, files = [], tags = [], source }: Omit<NewSkill, keyof Place>): string {
  if (!title.trim() || !body.trim()) {
    throw new CstError(
      "skill-empty",
      "A skill needs a title and a lesson.",
      'Give both: cst skills add "Store money in cents" "Floats drift when totals are summed."',
    );
  }
  const fields = Object.entries({ files, tags, source }).filter(([, value]) => value?.length);
  const frontMatter = fields.length > 0 ? `---\n${stringify(Object.fromEntries(fields))}---\n\n` : "";
  const text = `${frontMatter}# ${title.trim().replace(/\s+/g, " ")}\n\n${body.trim().replace(/\r\n?/g, "\n")}\n`;
  if (Buffer.byteLength(text) > MB) throw tooLarge("The skill", MB);
  return text;
}

/** Unlike a rename, a link fails when the name is taken. */
function claim(temporary: string, path: string): boolean {
  try {
    linkSync(temporary, path);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

function holds(path: string, lesson: Lesson): boolean {
  const held = orFailure(() => readLesson(path));
  if (held instanceof CstError) return false;
  return plain(held.title) === plain(lesson.title) && plain(held.body) === plain(lesson.body);
}

function plain(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ");
}
