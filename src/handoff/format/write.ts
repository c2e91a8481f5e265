import type { HandoffStatus } from "../../core/handoff-status.js";
import { endOf, linesOf, outline, parentOf, SECTION_NAMES, SECTIONS, type Section } from "./outline.js";
import { FIELDS, type Field, looksLikeStructure, PLACEHOLDER, statusLine } from "./read.js";

const EMPTY = "_Nothing yet._";

export type Texts = Partial<Record<Section, string>>;

export interface HandoffEdit {
  status?: HandoffStatus;
  /** Takes the place of what a section holds. */
  replace?: Texts;
  /** Goes below what a section holds. */
  append?: Texts;
  /** Null takes the line out. */
  fields?: Partial<Record<Field, string | null>>;
}

/** A whole handoff, with every heading. */
export function renderHandoff(project: string, branch: string, date: string, texts: Texts): string {
  const all: Texts = { status: "suggest-investigating", ...texts };
  const blocks = SECTION_NAMES.map((section) => {
    const isGroup = SECTION_NAMES.some((other) => parentOf(other) === section);
    const body = isGroup ? "" : `\n\n${asBody(all[section] ?? "")}`;
    return `${parentOf(section) ? "" : "---\n\n"}${headingFor(section)}${body}`;
  });
  const head = `# Agent Handoff — ${project}\n\n> Session started: ${date} | Branch: ${branch}`;
  return `${[head, ...blocks].join("\n\n")}\n`;
}

/** Changes only the parts named. Every other byte stays, and new lines end as the file's do. */
export function editHandoff(original: string, { status, replace, append, fields }: HandoffEdit): string {
  const eol = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  let text = original;
  const splice = (from: number, to: number, added: string) => {
    text = text.slice(0, from) + added.replaceAll("\n", eol) + text.slice(to);
  };
  const write = (section: Section, body: string, keeps: boolean) => {
    const parts = outline(text);
    const own = parts.filter((part) => part.section === section);
    if (own.length === 0) {
      const before = SECTION_NAMES.slice(0, SECTION_NAMES.indexOf(section));
      const parent = parentOf(section);
      const group =
        parent && !parts.some((part) => part.section === parent) ? `${headingFor(parent)}\n\n` : "";
      const at = parts.findLast((part) => before.includes(part.section))?.to ?? text.trimEnd().length;
      return splice(at, at, `\n\n${group}${headingFor(section)}\n\n${body}`);
    }
    // From the last, so that the offsets of the others hold. A repeated heading must not keep stale text.
    for (const part of keeps ? own.slice(-1) : own.toReversed()) {
      const line = section === "status" && statusLine(part);
      const last = part.body.at(-1);
      if (line) splice(line.start, endOf(line), body);
      else if (!last) splice(part.to, part.to, `\n\n${body}`);
      else if (!keeps && section !== "status") splice(part.from, part.to, part === own[0] ? body : EMPTY);
      else if (PLACEHOLDER.test(last.text)) splice(last.start, part.to, body);
      else {
        const continuesList = /^\s*[-*+] /.test(last.text) && body.startsWith("- ");
        splice(part.to, part.to, `${continuesList ? "\n" : "\n\n"}${body}`);
      }
    }
  };

  if (status) write("status", status, false);
  for (const section of SECTION_NAMES) {
    if (replace?.[section] !== undefined) write(section, asBody(replace[section]), false);
    if (append?.[section]?.trim()) write(section, asBody(append[section]), true);
  }
  for (const [field, value] of Object.entries(fields ?? {})) {
    if (value === undefined) continue;
    const name = FIELDS[field as Field];
    const firstSection = outline(text)[0]?.heading.start ?? text.length;
    const head = linesOf(text).filter(({ start }) => start < firstSection);
    const own = head.find((line) => new RegExp(`^> ?${name}:`, "i").test(line.text));
    const anchor = head.findLast((line) => line.text.startsWith(">"));
    if (own && value === null) splice(own.start, head[head.indexOf(own) + 1]?.start ?? firstSection, "");
    else if (own) splice(own.start, endOf(own), `> ${name}: ${value}`);
    else if (value === null) continue;
    else if (anchor) splice(endOf(anchor), endOf(anchor), `\n> ${name}: ${value}`);
    else splice(firstSection, firstSection, `> ${name}: ${value}\n\n`);
  }
  return text;
}

function headingFor(section: Section): string {
  return `${parentOf(section) ? "###" : "##"} ${SECTIONS[section].title}`;
}

/** Puts a backslash before each line that would parse as a heading, rule or fence; `parseHandoff` drops it. */
function asBody(text: string): string {
  const lines = linesOf(text.trim()).map((line) =>
    !line.fenced && looksLikeStructure(line.text) ? line.text.replace(/^\s*/, "$&\\") : line.text,
  );
  return lines.join("\n") || EMPTY;
}
