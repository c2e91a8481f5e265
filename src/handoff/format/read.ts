import { type HandoffStatus, STORED_STATUSES } from "../../core/handoff-status.js";
import { clip, headline } from "../../text/text.js";
import {
  FENCE,
  headingOf,
  type Line,
  letters,
  outline,
  RULE,
  SECTION_NAMES,
  type Section,
  type SectionBlock,
} from "./outline.js";

/**
 * The `> Name: value` lines above the first section. They tie a handoff to its evidence, so that one write
 * moves both the status and the link.
 */
export const FIELDS = {
  branch: "Branch",
  updated: "Updated",
  /** The checkpoint that holds the locked root cause and scope. */
  saved: "Saved",
  /** The suggest, flow or debug run that may move this handoff. */
  run: "Run",
  /** The compose run that left this handoff in its sandbox. */
  keptBy: "Kept by",
  /** The checkout as it was when a fix in place began, and when `cst verify` passed it. */
  base: "Base",
  verified: "Verified",
} as const;
export type Field = keyof typeof FIELDS;

export interface HandoffContent {
  status: HandoffStatus;
  /** Why the status is `unknown`. */
  problem?: string;
  /** Empty for a section that is missing or holds a placeholder. */
  sections: Record<Section, string>;
  /** Sections under headings of the user's own, with those headings. */
  others: string;
  fields: Partial<Record<Field, string>>;
}

export const PLACEHOLDER = /^\s*(?:_No(?:t|ne|thing)?\b.*_|\*No(?=(?:ne|thing)\b|.{0,80}\byet\b).*\*)\.?\s*$/;
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[(.?)\]\s*)?/;

/** Reads a handoff as people and editors leave it. */
export function parseHandoff(text: string): HandoffContent {
  const parts = outline(text);
  const of = (section: Section) => parts.filter((part) => part.section === section);
  const sections = Object.fromEntries(
    SECTION_NAMES.map((section) => [section, of(section).map(textOf).filter(Boolean).join("\n\n")]),
  ) as Record<Section, string>;
  const head = text.slice(0, parts[0]?.heading.start);
  const fields = Object.fromEntries(
    Object.entries(FIELDS).flatMap(([field, name]) => {
      const value = new RegExp(`[>|] ?${name}: *([^\\s|]+)`, "i").exec(head)?.[1];
      return value ? [[field, value]] : [];
    }),
  );
  return { ...statusOf(of("status"), parts.length > 0), sections, others: othersOf(text, parts), fields };
}

/** The line that holds the status: the first that is more than a comment or a fence. */
export function statusLine({ body }: SectionBlock): Line | undefined {
  return body.find(({ text }) => letters(withoutComments(text)) && !/^\s*(?:```|~~~)/.test(text));
}

/** What the work is, in one line. */
export function handoffTitle({ sections }: HandoffContent): string {
  return clip(headline(sections.bug), 200);
}

/** The open Pending Issues, each with the lines indented below it. */
export function openIssues({ sections }: HandoffContent): string[] {
  const issues: { open: boolean; indent: number; lines: string[] }[] = [];
  for (const line of withoutComments(sections.pending).split("\n")) {
    const indent = line.search(/\S/);
    const item = ITEM.exec(line);
    const last = issues.at(-1);
    if (indent === -1 || line.startsWith(">")) continue;
    if (last && (indent > last.indent || !item))
      last.lines.push(line.slice(Math.min(indent, last.indent + 2)));
    else if (item) {
      const text = line.slice(item[0].length);
      // Only a tick or a line through it closes an issue: `[-]` and `[/]` may mean "under way".
      const closed = /[x✓✔]/i.test(item[1] ?? "") || /^~~.*~~\s*$/.test(text);
      issues.push({ open: !closed, indent, lines: [text] });
    }
  }
  return issues.flatMap(({ open, lines }) => (open && lines.join("\n").trim()) || []);
}

/** Whether a line, but for any backslashes before it, would read as more than text. */
export function looksLikeStructure(line: string): boolean {
  const bare = line.replace(/^(\s*)\\+/, "$1");
  return [FENCE, RULE, PLACEHOLDER].some((pattern) => pattern.test(bare)) || headingOf(bare) !== undefined;
}

export function withoutBullet(line: string): string {
  return line.replace(ITEM, "");
}

export function withoutComments(text: string): string {
  return text.replace(/<!--(?:(?!<!--)[\s\S])*?-->/g, "");
}

function textOf({ body }: SectionBlock): string {
  return body
    .filter(({ text, fenced }) => fenced || !PLACEHOLDER.test(text))
    .map(({ text, fenced }) => (!fenced && looksLikeStructure(text) ? text.replace(/^(\s*)\\/, "$1") : text))
    .join("\n")
    .trim();
}

function othersOf(text: string, parts: SectionBlock[]): string {
  // Above the first section stand the title and the fields.
  const gaps = [0, ...parts.map(({ to }) => to)].map((from, index) => {
    const gap = text.slice(from, parts[index]?.heading.start);
    const start = gap.search(index === 0 ? /^ {0,3}##/m : /^ {0,3}#/m);
    const lines = start === -1 ? [] : gap.slice(start).split(/\r\n?|\n/);
    return lines.filter((line) => !RULE.test(line));
  });
  return gaps.flatMap((lines) => lines.join("\n").trim() || []).join("\n\n");
}

function statusOf(parts: SectionBlock[], hasSections: boolean): Pick<HandoffContent, "status" | "problem"> {
  const unknown = (problem: string) => ({ status: "unknown" as const, problem });
  if (parts.length === 0)
    return unknown(hasSections ? 'it has no "## Status" heading' : "it has none of a handoff's headings");
  const found = new Set<HandoffStatus>();
  for (const part of parts) {
    const line = withoutComments(statusLine(part)?.text ?? "").trim();
    // A remark may follow, as in "ready-for-debug, see below".
    const spellings = [line, line.split(/[,;]| [—–-] /)[0] ?? ""].map((text) =>
      letters(text.replace(/~~.*~~/, "")).replace(/^status/, ""),
    );
    const status =
      !line || PLACEHOLDER.test(line)
        ? "suggest-investigating"
        : STORED_STATUSES.find((name) => spellings.includes(letters(name)));
    if (part.body.some(({ text }) => text.startsWith("<<<<<<<"))) return unknown("it holds a merge conflict");
    if (!status) return unknown(`"${clip(line, 60)}" is not a status`);
    found.add(status);
  }
  const [status] = found;
  return status && found.size === 1 ? { status } : unknown(`it gives both ${[...found].join(" and ")}`);
}
