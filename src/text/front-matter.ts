/** Splits a Markdown file into its YAML front matter, empty when there is none, and the rest. */
export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const match = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/.exec(text);
  // Prose between two rules is not front matter.
  if (!match || !/^(\s*#[^\n]*\n)*\s*([\w-]+\s*:|$)/.test(match[1] ?? ""))
    return { frontMatter: "", body: text };
  // Leading lines are kept, so that a line number in the front matter is one in the file.
  const lead = "\n".repeat(match[0].slice(0, match[0].indexOf("---")).split("\n").length);
  return { frontMatter: lead + match[1], body: text.slice(match[0].length) };
}
