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
