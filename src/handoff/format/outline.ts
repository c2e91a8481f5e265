/** A handoff's sections in their usual order, with the section that each stands under. */
export const SECTIONS = {
  status: { title: "Status" },
  bug: { title: "Bug" },
  expected: { title: "Expected Behavior" },
  rootCause: { title: "Root Cause" },
  scope: { title: "Scope" },
  files: { title: "Files in play", under: "scope" },
  entryPoints: { title: "Key entry points in play", under: "scope" },
  symbols: { title: "Classes / methods in play", under: "scope" },
  mustNotTouch: { title: "Must not touch", under: "scope" },
  constraints: { title: "Constraints" },
  progress: { title: "Debug Progress" },
  attempted: { title: "What was attempted", under: "progress" },
  changed: { title: "What changed (files modified)", under: "progress" },
  unresolved: { title: "What is still unresolved", under: "progress" },
  question: { title: "Specific question for suggest", under: "progress" },
  notes: { title: "Suggest Resume Notes" },
  pending: { title: "Pending Issues" },
} as const;
export type Section = keyof typeof SECTIONS;
export const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

export interface Line {
  /** Without its line end. */
  text: string;
  start: number;
  /** Inside a closed code fence, or one of its two marks. */
  fenced: boolean;
}

/** One known heading and what stands under it. `from` and `to` are offsets around that text. */
export interface SectionBlock {
  section: Section;
  heading: Line;
  /** Trimmed of blank lines and of the rule that ends the section. */
  body: Line[];
  from: number;
  to: number;
}

interface Heading {
  level: number;
  section?: Section;
  /** The column where a value on the heading's own line begins. */
  inline?: number;
  underlined?: boolean;
}

export const RULE = /^ {0,3}(?:-[- \t]{2,}|\*[* \t]{2,}|_[_ \t]{2,}|={3,}[ \t]*)$/;
export const FENCE = /^[ \t]*(`{3,}(?!.*`)|~{3,})/;
const HASHES = /^[ \u00a0]{0,3}(#{1,6})(?!#)(\s?)/;
/** A line that counts as a heading only where no real one has its title: bold text, or `Status: …`. */
const LABEL = /^\s{0,3}(?:>\s?)?(?:\*\*|__|(?:status|(?:must[ -]not|do not|don['’]t)[ -]touch)\s?:)/i;
const LABEL_LEVEL = 7;
const LONGEST_TITLE = 80;

const TITLES = new Map<string, Section>([
  ...SECTION_NAMES.map((section) => [letters(SECTIONS[section].title), section] as const),
  ["expectedbehaviour", "expected"],
  ["classesandmethodsinplay", "symbols"],
  ...["mustnot", "donot", "dont", "never"]
    .flatMap((no) => ["touch", "change", "modify", "edit"].map((verb) => no + verb))
    .concat("offlimits", "protected", "protectedfiles", "protectedpaths")
    .map((title) => [title, "mustNotTouch"] as const),
]);

/** Text without its case, emphasis, punctuation and asides in brackets. */
export function letters(text: string): string {
  return text
    .toLowerCase()
    .replace(/\([^()]*\)/g, "")
    .replace(/[^a-z]/g, "");
}

export function parentOf(section: Section): Section | undefined {
  const entry = SECTIONS[section];
  return "under" in entry ? entry.under : undefined;
}

export function linesOf(text: string): Line[] {
  const lines = [...text.matchAll(/(?<=^\uFEFF|^(?!\uFEFF)|\n|\r(?!\n))[^\r\n]*/g)].map((match) => ({
    text: match[0],
    start: match.index,
    fenced: false,
  }));
  // A fence left open would pair with a later one and swallow the sections between, so then none may span a heading.
  if (!markFences(lines, () => false))
    markFences(lines, (line) => line.startsWith("#") && Boolean(headingOf(line)?.section));
  return lines;
}

/** Marks the lines of each closed fence. Gives whether all were closed. */
function markFences(lines: Line[], isBarrier: (line: string) => boolean): boolean {
  for (const line of lines) line.fenced = false;
  /** For each mark, how far a search for its end has already failed. */
  const openUntil = new Map<string, number>();
  for (let index = 0; index < lines.length; index++) {
    const mark = FENCE.exec(lines[index]?.text ?? "")?.[1];
    if (!mark || index < (openUntil.get(mark) ?? 0)) continue;
    let end = index + 1;
    const textAt = (at: number) => lines[at]?.text ?? "";
    while (end < lines.length && !closes(textAt(end).trim(), mark) && !isBarrier(textAt(end))) end++;
    if (closes(textAt(end).trim(), mark)) {
      for (const line of lines.slice(index, end + 1)) line.fenced = true;
      index = end;
    } else openUntil.set(mark, end);
  }
  return openUntil.size === 0;
}

/** The known sections in `text`, in order. Of two headings with one title, the deeper is only text. */
export function outline(text: string): SectionBlock[] {
  const lines = linesOf(text);
  const headings = lines.flatMap((line, index) => {
    const heading = line.fenced ? undefined : headingOf(line.text, lines[index + 1]?.text);
    return heading ? [{ ...heading, line, index }] : [];
  });
  const shallowest = new Map<Section | undefined, number>();
  for (const { section, level } of headings)
    shallowest.set(section, Math.min(level, shallowest.get(section) ?? level));

  const parts: SectionBlock[] = [];
  let open: (typeof headings)[number] | undefined;
  const close = (end: number) => {
    if (!open?.section) return;
    const { section, line, index, inline, underlined } = open;
    const last = (underlined && lines[index + 1]) || line;
    const below = lines.slice(index + (underlined ? 2 : 1), end);
    if (inline) below.unshift({ text: line.text.slice(inline), start: line.start + inline, fenced: false });
    const body = below.slice(Math.max(0, below.findIndex(isContent)), below.findLastIndex(isContent) + 1);
    const to = endOf(body.at(-1) ?? last);
    parts.push({ section, heading: line, body, from: body[0]?.start ?? to, to });
  };
  for (const heading of headings) {
    // A second "Must not touch" counts at any depth: missing one would fail unsafely.
    const known =
      heading.section &&
      (heading.level === shallowest.get(heading.section) || heading.section === "mustNotTouch");
    if (!known && (heading.level === LABEL_LEVEL || heading.level > (open?.level ?? 0))) continue;
    close(heading.index);
    open = known ? heading : undefined;
  }
  close(lines.length);
  return parts;
}

export function headingOf(text: string, below = ""): Heading | undefined {
  const [marks = "", hashes, space] = HASHES.exec(text) ?? [];
  const underlined = !hashes && /^(?:-{3,}|={3,})\s*$/.test(below);
  if (!hashes && !underlined && !LABEL.test(text)) return undefined;
  const colon = /:[*_`]{0,3}(?:\s+|$)/.exec(text.slice(0, LONGEST_TITLE));
  const title = text.slice(marks.length, colon?.index);
  const section = title.length > LONGEST_TITLE ? undefined : TITLES.get(letters(title));
  const level = hashes?.length ?? (underlined && !colon ? (below.startsWith("=") ? 1 : 2) : LABEL_LEVEL);
  if (!section) return hashes && space ? { level } : undefined;
  const value = colon ? colon.index + colon[0].length : text.length;
  // "# Bug: totals are wrong" is the document's title.
  if (value < text.length && level === 1 && section !== "status") return { level };
  return {
    level,
    section,
    inline: value < text.length ? value : undefined,
    underlined: underlined && !colon,
  };
}

export function endOf({ start, text }: Line): number {
  return start + text.length;
}

function isContent({ text, fenced }: Line): boolean {
  return fenced || (text.trim() !== "" && !RULE.test(text));
}

function closes(text: string, mark: string): boolean {
  return text.startsWith(mark) && /^(?:`+|~+)$/.test(text);
}
