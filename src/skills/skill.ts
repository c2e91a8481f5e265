import { parse } from "yaml";
import { readText } from "../platform/read-text.js";
import { CstError, messageOf } from "../text/errors.js";
import { isRecord } from "../text/json.js";
import { splitFrontMatter } from "../text/markdown.js";
import { clip, firstLine, plainIndents } from "../text/text.js";

export interface Lesson {
  title: string;
  body: string;
  /** The files that the lesson is about, relative to the repository. */
  files: string[];
  /** More words to find it by. */
  tags: string[];
}

const MAX_TITLE = 200;
const FIX_FRONT_MATTER = "Fix its front matter and try again.";
const HEADING = /^(?:#{1,6}[^\S\n]+([^\n]+)|([^\n]+)\n(?:={3,}|-{3,})[ \t]*(?=\n|$))/;

export function readLesson(path: string): Lesson {
  return parseLesson(readText(path) ?? "", path);
}

/** Front matter is optional. The title is its `title`, else the opening heading, else the first line. */
export function parseLesson(text: string, path: string): Lesson {
  if (text.includes("\0")) {
    throw new CstError("not-utf8", `${path} is not UTF-8 text.`, "Save it as UTF-8 and try again.");
  }
  const { frontMatter, body: rest } = splitFrontMatter(text);
  const field = fieldsOf(frontMatter, path);
  const content = rest
    .replace(/[^\S\n]+/g, (space, at) => (rest[at + space.length] === "\n" ? "" : space))
    .trim();
  const [headingLine = "", hashed, underlined] = HEADING.exec(content) ?? [];
  const heading = (hashed ?? underlined)?.trim().replace(/ #+$/, "");
  const description = field("description").join(" ");
  const title = field("title").join(" ") || heading || field("name").join(" ") || firstLine(content);
  if (!title)
    throw new CstError("skill-empty", `${path} is empty.`, "Write a heading and a paragraph in it.");
  const list = (...keys: string[]) => keys.flatMap((key) => field(key, ",")).filter(Boolean);
  return {
    title: clip(title.replace(/\s+/g, " "), MAX_TITLE),
    body: (title === heading ? content.slice(headingLine.length).trim() : content) || description,
    files: list("files"),
    tags: [...list("tags", "keywords"), ...(description ? [description] : [])],
  };
}

/** Looks up a field, in any case, as a list of texts. Other tools' fields are left alone. */
function fieldsOf(frontMatter: string, path: string): (key: string, separator?: string) => string[] {
  if (!frontMatter.trim()) return () => [];
  const problem = (cause: string) =>
    new CstError("file-invalid", `${path}: ${cause.replace(/:$/, "")}.`, FIX_FRONT_MATTER);
  let value: unknown;
  try {
    // Not parseYaml, whose schema checks would take a quarter of a search to load.
    value = parse(plainIndents(frontMatter), { logLevel: "error" });
  } catch (error) {
    throw problem(firstLine(messageOf(error)));
  }
  const entries = isRecord(value) ? Object.entries(value) : [];
  return (key, separator) => {
    const [name = key, found] = entries.find(([candidate]) => candidate.toLowerCase() === key) ?? [];
    const items = separator && typeof found === "string" ? found.split(separator) : [found ?? []].flat();
    if (items.some((item) => typeof item === "object")) throw problem(`${name} must be text or a list`);
    return items.map((item) => String(item).trim());
  };
}
