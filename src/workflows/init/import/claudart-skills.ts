import { lexer, type Token } from "marked";
import type { NewSkill } from "../../../skills/write.js";
import { CstError } from "../../../text/errors.js";
import { clip } from "../../../text/text.js";

type Lesson = Pick<NewSkill, "title" | "body" | "files" | "tags">;

const MOST_FILES = 10;

/** One lesson for each root cause pattern in claudart's skills.md, with what it noted under that category. */
export function lessonsIn(markdown: string, path: string): { lessons: Lesson[]; pending: number } {
  const items = itemsBySection(markdown.replaceAll("\u00a0", " "));
  if (markdown.trim() && !items.has("root cause patterns"))
    throw new CstError("import-invalid", `${path} has no heading "Root Cause Patterns".`, "Put it back.");
  const filesBy = (section: string, pattern: RegExp) => {
    const byCategory = new Map<string, Set<string>>();
    for (const item of items.get(section) ?? []) {
      const [, file, category = ""] = pattern.exec(item) ?? [];
      const files = byCategory.get(category.toLowerCase()) ?? new Set();
      if (file && files.size < MOST_FILES) byCategory.set(category.toLowerCase(), files.add(file));
    }
    return (category: string) => [...(byCategory.get(category) ?? [])];
  };
  const hot = filesBy("hot paths", /^`([^`]+)`[^[]*\[([^\]]+)\]/);
  const misleading = filesBy("anti patterns", /^`([^`]+)`.*?explored for ([^,]+),/i);

  const lessons = (items.get("root cause patterns") ?? []).flatMap((item) => {
    const [, label = "", rest = item] =
      /^(?:\*\*|__)(.+?)(?::(?:\*\*|__)|(?:\*\*|__):)\s*(.*)$/.exec(item) ?? [];
    const category = label.toLowerCase();
    const [cause = "", ...fix] = rest.split(/ ?(?:→|->) ?Fix: ?/i);
    if (!cause || /^_No/.test(cause)) return [];
    const elsewhere = misleading(category).map((file) => `\`${file}\``);
    const body = [
      `Cause: ${cause}`,
      fix.length > 0 && `Fix: ${fix.join(" ")}`,
      elsewhere.length > 0 && `Looked at, and not the cause: ${elsewhere.join(", ")}`,
    ];
    return {
      title: clip(cause, 100),
      body: body.filter(Boolean).join("\n\n"),
      files: hot(category),
      tags: category ? [category] : [],
    };
  });
  return { lessons, pending: (items.get("pending") ?? []).filter((item) => /root cause/i.test(item)).length };
}

/** Each list item on one line, by the lower-case words of the heading above it. */
function itemsBySection(markdown: string): Map<string, string[]> {
  const sections = new Map<string, string[]>();
  let items: string[] = [];
  for (const token of lexer(markdown)) {
    if (token.type === "heading") {
      const title = token.text
        .toLowerCase()
        .replace(/[^a-z]+/g, " ")
        .trim();
      items = sections.get(title) ?? [];
      sections.set(title, items);
    }
    const listed: Token[] = token.type === "list" ? token.items : [];
    for (const item of listed) if ("text" in item) items.push(item.text.replace(/\s+/g, " ").trim());
  }
  return sections;
}
