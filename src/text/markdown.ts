/** Markdown sections in the order given, leaving out the empty ones. */
export function sections(parts: Record<string, string | false | null | undefined>, level = 1): string {
  return Object.entries(parts)
    .flatMap(([title, body]) => (body ? [`${"#".repeat(level)} ${title}\n\n${body}`] : []))
    .join("\n\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.trim().replaceAll("\n", "\n  ")}`).join("\n");
}

/** A Markdown code block whose fence is longer than any inside the text. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(2, mostTicks(text)) + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Inline code whose marks are longer than any inside the text. */
export function code(text: string): string {
  const longest = mostTicks(text);
  const ticks = "`".repeat(longest + 1);
  return longest > 0 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

function mostTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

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

const SETTING = /^(max[-_]?(?:cost|time|iterations)|model|checks?|protect|base|composition|needs)\s*:/im;

/** For a file of tasks whose front matter tries to give a setting: a warning that it has no effect. */
export function unreadSetting(text: string, file: string): string | undefined {
  const { frontMatter } = splitFrontMatter(text);
  const setting = SETTING.exec(frontMatter);
  if (!setting) return undefined;
  const line = frontMatter.slice(0, setting.index).split("\n").length;
  return `${file}:${line}: "${setting[1]}" sets nothing in a task's file. Give it as a flag or in the config.`;
}
