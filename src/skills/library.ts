import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeAtomic } from "../platform/files.js";
import { userPath } from "../platform/paths.js";
import { asExpected, orNothing } from "../text/errors.js";
import { type SkillFile, scanSkills } from "./folders.js";
import { invert, type Postings, vectorsOf } from "./postings.js";
import { readLesson } from "./skill.js";
import { lessonVector, type Vector } from "./vector.js";

export interface Skill extends SkillFile {
  title: string;
}

export interface Library {
  skills: Skill[];
  /** Numbers its documents as `skills` does. */
  postings: Postings;
  /** One line for each file that could not be used. */
  problems: string[];
}

/** What the cache holds of each skill, in the order of the postings' documents. */
interface Index {
  ids: string[];
  stamps: (number | undefined)[];
  titles: string[];
}

/** Fewer skills than this are read faster than a cache is checked. */
const CACHE_FROM = 50;

/** The skills of the repository, if there is one, and of the user. Only changed files are read. */
export function openLibrary(root: string | undefined): Library {
  const { files, problems } = scanSkills(root);
  const cacheKey = files.length >= CACHE_FROM ? (root ?? "") : undefined;
  const cached = cacheKey === undefined ? undefined : readIndex(cacheKey);
  let known: Map<string, number> | undefined;
  const cachedPosition = ({ id, stamp }: SkillFile, expected: number) => {
    if (cached?.ids[expected] !== id)
      known ??= new Map(cached?.ids.map((each, position) => [each, position]));
    const position = known ? known.get(id) : expected;
    return position !== undefined && stamp !== undefined && cached?.stamps[position] === stamp
      ? position
      : undefined;
  };

  const skills: Skill[] = [];
  // A vector, or the position of one in the cache.
  const sources: (Vector | number)[] = [];
  for (const file of files) {
    const position = cachedPosition(file, skills.length);
    try {
      const { title, source } =
        position === undefined
          ? readFresh(file)
          : { title: cached?.titles[position] ?? "", source: position };
      skills.push(Object.assign(file, { title }));
      sources.push(source);
    } catch (error) {
      const { message, hint } = asExpected(error);
      problems.push(`${message} ${hint}`);
    }
  }
  if (cached?.ids.length === sources.length && sources.every((source, position) => source === position))
    return { skills, postings: cached.postings, problems };

  const kept = cached ? vectorsOf(cached.postings) : [];
  const postings = invert(
    sources.map((source) => (typeof source === "number" ? (kept[source] ?? new Map()) : source)),
  );
  if (cacheKey !== undefined) {
    const index: Index = {
      ids: skills.map(({ id }) => id),
      stamps: skills.map(({ stamp }) => stamp),
      titles: skills.map(({ title }) => title),
    };
    writeCache(cacheKey, `${JSON.stringify(index)}\n${postings.lines}`);
  }
  return { skills, postings, problems };
}

function readIndex(cacheKey: string): (Index & { postings: Postings }) | undefined {
  const text = readCache(cacheKey);
  if (text === undefined) return undefined;
  const end = text.indexOf("\n");
  const index: Index = JSON.parse(text.slice(0, end));
  return { ...index, postings: { documents: index.ids.length, lines: text.slice(end + 1) } };
}

function readFresh({ id, path }: SkillFile): { title: string; source: Vector } {
  const lesson = readLesson(path);
  return { title: lesson.title, source: lessonVector(lesson, id) };
}

const DIGEST_LENGTH = 40;

/** The text that this very build of cst stored under `key`; undefined when it is absent or damaged. */
function readCache(key: string): string | undefined {
  const bytes = orNothing(() => readFileSync(cachePath(key)));
  if (!bytes) return undefined;
  const content = bytes.subarray(DIGEST_LENGTH);
  return bytes.toString("latin1", 0, DIGEST_LENGTH) === checksum(content) ? content.toString() : undefined;
}

function writeCache(key: string, content: string): void {
  // With a full or read-only disk, a search is slower and just as right.
  orNothing(() => writeAtomic(cachePath(key), checksum(content) + content));
}

function cachePath(key: string): string {
  return userPath("cache", "skills", createHash("sha1").update(key).digest("hex"));
}

/** Includes the installed program's identity, since another version may split text into other terms. */
function checksum(content: string | Buffer): string {
  const { ctimeMs } = statSync(fileURLToPath(import.meta.url));
  return createHash("sha1")
    .update(`${import.meta.url} ${ctimeMs}`)
    .update(content)
    .digest("hex");
}
