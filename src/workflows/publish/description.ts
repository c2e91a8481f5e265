import { describeRow, firstOfEachGate, LEVELS, type Row } from "../../evidence/gate.js";
import { MARKER } from "../../forges/forge.js";
import { siteKey } from "../../forges/sites.js";
import type { Ticket } from "../../forges/ticket.js";
import { digest } from "../../platform/digest.js";
import type { Receipt } from "../../runs/receipt.js";
import { code, sections } from "../../text/markdown.js";
import { asLines, asParagraphs, clip, dotted, formatUsd, oneLine, plural } from "../../text/text.js";
import { blocksThatFit, quoted } from "./quote.js";

/** A description before it is cut to size. Its text is already safe to publish. */
export interface DescriptionParts {
  marker: string;
  link: string;
  /** The rows that await a person's decision, what they are about, and the developer's reason. */
  toDecide: string[];
  toDecideTitle: string;
  reason: string;
  request: string;
  plan: string;
  summary: string;
  /** Lines, the most important first. */
  receipt: string[];
}

/** Nobody reads more than this, whatever the forge allows. */
const READABLE = 30_000;
const HEADINGS = 150;
const FIRST_OF_A_GATE = 6;
const CUT = "\n>\n> … (cut to fit)";

/** The receipt and what awaits a decision take their room first; the prose shares what is left. */
export function renderDescription(content: DescriptionParts, limit: number): string {
  const { marker, link, toDecide, toDecideTitle, receipt } = content;
  let room = Math.min(limit, READABLE) - marker.length - link.length - END.length - HEADINGS;
  const evidence = listWithin(receipt, room * (toDecide.length > 0 ? 0.4 : 0.6));
  const decisions = listWithin(toDecide, room * 0.35);
  room -= evidence.length + decisions.length;

  const prose = { reason: "", request: "", plan: "", summary: "" };
  const names = (["reason", "request", "plan", "summary"] as const)
    .filter((name) => content[name].trim())
    .sort((a, b) => content[a].length - content[b].length);
  for (const [index, name] of names.entries()) {
    prose[name] = quoteWithin(content[name], Math.floor(room / (names.length - index)));
    room -= prose[name].length;
  }
  const body = sections(
    {
      [`${toDecideTitle}: check these first`]:
        decisions && `${decisions}${prose.reason && `\n\nThe developer says:\n${prose.reason}`}`,
      Request: prose.request,
      Plan: prose.plan,
      Summary: prose.summary,
      Receipt: evidence,
    },
    2,
  );
  return asParagraphs([marker, body, link, END]);
}

/** The description's parts that come from a receipt. `safe` makes other people's text fit to publish. */
export function partsFromReceipt(receipt: Receipt | undefined, safe: (text: string) => string) {
  const brief = (text: string) => clip(oneLine(safe(text)), 240);
  const line = (row: Row) =>
    `${row.byModel ? `${row.title} by a model: ` : ""}${describeRow(row, (text) => code(brief(text)), brief)}`;
  const undecided = receipt?.rows.filter(({ level }) => level === "decide") ?? [];
  const remarks = receipt?.remarks.filter(({ gate }) => undecided.some((row) => row.gate === gate)) ?? [];
  return {
    toDecide: undecided.map(line),
    toDecideTitle: [...new Set(undecided.map(({ title }) => title))].join(", "),
    reason: safe(asLines(remarks.flatMap(({ lines }) => lines))),
    summary: safe(receipt?.summary ?? ""),
    receipt: receipt
      ? receiptLines(receipt, brief, line)
      : ["**Not verified.** cst has no run for this commit."],
  };
}

function receiptLines(receipt: Receipt, brief: (text: string) => string, line: (row: Row) => string) {
  const { outcome, commit, change } = receipt;
  const size = change ? `, ${plural(change.files, "file")}, +${change.insertions} −${change.deletions}` : "";
  const models = [...new Set(Object.values(receipt.models))].join(", ");
  const rows = receipt.rows
    .filter(({ level }) => level !== "decide")
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  // A long list is cut from its end, so each gate's first rows and the cost go before the rest.
  const first = firstOfEachGate(rows, FIRST_OF_A_GATE);
  const marked = (row: Row) =>
    `${row.level === "note" ? "" : row.level === "pass" ? "✓ " : "✗ "}${line(row)}`;
  return [
    `**${outcome[0]?.toUpperCase()}${outcome.slice(1)}**${commit ? ` at ${commit.slice(0, 12)}` : ""}${size}. ${brief(receipt.reason)}`,
    ...first.map(marked),
    dotted([
      formatUsd(receipt.costUsd),
      plural(receipt.rounds, "round"),
      brief(models),
      `cst run ${receipt.run}`,
    ]),
    ...rows.filter((row) => !first.includes(row)).map(marked),
  ];
}

/** The first line stays, however little room there is. */
function listWithin(lines: string[], limit: number): string {
  const items = lines.map((line) => `- ${line}`);
  const kept = items.slice(0, Math.max(1, blocksThatFit(items, limit - 20).length));
  return asLines([...kept, kept.length < items.length && `- and ${items.length - kept.length} more`]);
}

/** Cuts at the end of a line, unless that would waste most of the room. */
function quoteWithin(text: string, limit: number): string {
  const whole = quoted(text);
  if (whole.length <= limit) return whole;
  if (limit < CUT.length + 20) return "";
  const start = clip(whole, limit - CUT.length);
  const lineEnd = start.lastIndexOf("\n");
  return (lineEnd > start.length / 2 || start.length - lineEnd < 4 ? start.slice(0, lineEnd) : start) + CUT;
}

/** cst's part of a description lies between two comments; what people write around it stays. */
const END = "<!-- /cst -->";
const OURS = new RegExp(`${MARKER.source}.*?${END}`, "s");

/** The opening comment, by which a later run finds the pull request for the same work and target. */
export function markerFor({ ticket, task }: { ticket?: Ticket; task: string }, target: string): string {
  const work = ticket ? `${siteKey(ticket)}/${ticket.path.toLowerCase()}#${ticket.number}` : task;
  return `<!-- cst ${digest(`${target}\n${work}`, 16)} -->`;
}

/** What stands before and after cst's part. Where there is no such part, it goes first. */
export function textAround(description: string): [before: string, after: string] {
  const ours = OURS.exec(description);
  if (ours) return [description.slice(0, ours.index), description.slice(ours.index + ours[0].length)];
  return ["", description.trim() ? `\n\n${description}` : ""];
}
