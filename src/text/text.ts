/** A link or title, a colour or cursor move, a character set, or any control but a tab and the line ends. */
const TERMINAL_CODE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
  /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()][0B]|[^\P{Cc}\t\n\r]/gu;

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** `12,345`. By hand, because the first use of Intl adds over 10 ms to a command. */
export function formatCount(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ",");
}

/** Cuts text to `limit` characters, marking the cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function firstLine(text: string): string {
  return (
    text
      .trimStart()
      .split(/[\r\n]/, 1)[0]
      ?.trimEnd() ?? ""
  );
}

/** Names the first few items and counts the rest. */
export function someOf(items: readonly string[], limit = 5): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** A clause as a sentence. */
export function sentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}

/** The first few lines, then one that counts the rest. */
export function someLines(lines: readonly string[], limit: number): string[] {
  return [...lines.slice(0, limit), ...(lines.length > limit ? [`and ${lines.length - limit} more`] : [])];
}

/** A piece of text, or the value of the condition that leaves it out. */
export type MaybeText = string | false | null | undefined;

/** The pieces that are there, each on its own line. */
export function asLines(pieces: readonly MaybeText[]): string {
  return pieces.filter(Boolean).join("\n");
}

/** The pieces that are there, with a blank line between them. */
export function asParagraphs(pieces: readonly MaybeText[]): string {
  return pieces.filter(Boolean).join("\n\n");
}

/** The pieces that are there, on one line with dots between them. */
export function dotted(pieces: readonly MaybeText[]): string {
  return pieces.filter(Boolean).join(" · ");
}

/** The entries of a file that has one on each line, without blank lines and `#` comments. */
export function listedLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"));
}

/** Lower-case ASCII words joined by hyphens, safe in a branch, a path and a shell; cut between words. */
export function slugify(text: string, limit = 40): string {
  const slug = withoutTerminalCodes(text.slice(0, limit * 100))
    .slice(0, limit * 10)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  return slug.length <= limit
    ? slug
    : slug
        .slice(0, limit + 1)
        .replace(/-[^-]*$/, "")
        .slice(0, limit);
}

export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.095 ? (usd < 0.001 ? 4 : 3) : 2)}`;
}

/** YAML copied from a web page has no-break spaces where its syntax needs plain ones. */
export function plainIndents(yaml: string): string {
  return yaml.replace(/^[\u00a0 -]*(?:[\w-]+:[\u00a0 ]*)?/gm, (start) => start.replaceAll("\u00a0", " "));
}

/** A regular expression's source that matches just this text. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Without the colours, links and other control codes that a terminal's output holds. */
export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODE, "");
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The first line as a title: without a heading's marks or a terminal's codes. */
export function headline(text: string): string {
  return firstLine(withoutTerminalCodes(text)).replace(/^#+\s+/, "");
}
