import { Lexer, type Token, type Tokens } from "marked";
import { warn } from "../../platform/warn.js";
import { CstError } from "../../text/errors.js";
import { unreadSetting } from "../../text/markdown.js";
import { clip, firstLine, withoutTerminalCodes } from "../../text/text.js";
import type { TaskEntry } from "./tasks.js";

/** A list item's box, also as typed in haste: `-[ ]`, `- []`. */
const BOX = /^([ \t>]*(?:[-*+]|\d+[.)]))[^\S\n]*\[[^\S\n]*([x✓✔]?)[^\S\n]*\](?![([])[^\S\n]*/gim;
/** A box with another mark, such as `[-]`: some tools mean "cancelled" by it, and others "under way". */
const OTHER_BOX = /^[ \t>]*(?:[-*+•]|\d+[.)])?[ \t]*\[ ?(?:[^\s\w[\]]{1,2}|[a-wyz_]|xx) ?\][ \t]+\S/i;
/** An empty box that opens a heading or a table's cell. */
const MISPLACED_BOX = /(?:^[ \t>]*#+|^[ \t]*\|(?:.*\|)?)[ \t]*(?:[-*] )?\[ ?\](?![([])/;
const OPEN_BOX = /^[ \t>]*(?:[-*+]|\d+[.)]) \[ \] \S/;
const PLAIN_BULLET = /^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+(?!\[[ x]\])[^\s*-]/i;
const STRUCK_THROUGH = /^~~[^~]+~~(?:$|\s*[(—–-])/;
const CONFLICT_MARKER = /^<{7} \S/;
const TICKET = /^(?:#(\d+)|<?(https?:\/\/[^\s>]+\/\d+)\/?>?)$/;
/** Ends each line that may be a task while Markdown is parsed, as the parser gives no line numbers. */
const LINE_TAG = /\0(\d+)\0/g;

/** What became of the tagged lines. */
interface Reading {
  tasks: Tokens.ListItem[];
  /** Lines that are part of a task, or that the user has commented out. */
  settled: Set<number>;
  /** Lines in a code block that is closed. */
  inCode: Set<number>;
  /** List items with no box, between items that have one. */
  boxless: Set<number>;
}

/**
 * One task for each unticked item. What is indented below an item, boxes included, belongs to it. Any other
 * line that looks like a task is refused, or named in a warning.
 */
export function markdownEntries(written: string, file: string): TaskEntry[] {
  const lines = tidied(written).split("\n");
  const problemAt = (line: number, message: string, hint = "Fix that line and try again.") =>
    new CstError("file-invalid", `${file}:${line}: ${message}`, hint);
  const conflict = lines.findIndex((line) => CONFLICT_MARKER.test(line));
  if (conflict >= 0)
    throw problemAt(conflict + 1, "this is a marker of a merge conflict", "Resolve it and try again.");
  const unread = unreadSetting(written, file);
  if (unread) warn(unread);
  const mayBeTask = (line: string) =>
    [OPEN_BOX, OTHER_BOX, MISPLACED_BOX, PLAIN_BULLET].some((pattern) => pattern.test(line));
  const tagged = lines.map((line, index) => (mayBeTask(line) ? `${line}\0${index + 1}\0` : line));
  const reading: Reading = { tasks: [], settled: new Set(), inCode: new Set(), boxless: new Set() };
  read(Lexer.lex(tagged.join("\n")), reading);

  lines.forEach((line, index) => {
    const number = index + 1;
    if (reading.settled.has(number)) return;
    const leftOut = (why: string) =>
      warn(`${file}:${number}: "${clip(line.trim(), 60)}" is left out: ${why}.`);
    if (reading.inCode.has(number)) {
      if (OPEN_BOX.test(line)) leftOut("it is in a code block");
    } else if (OTHER_BOX.test(line)) {
      const hint = 'Write "- [ ]" to have it done, or "- [x]" to leave it out.';
      throw problemAt(number, "this box is neither empty nor ticked", hint);
    } else if (OPEN_BOX.test(line) || MISPLACED_BOX.test(line)) {
      throw problemAt(
        number,
        "this looks like a task, but Markdown does not read it as a list item",
        'Start its line with "- [ ]", not indented, and close any ``` or <!-- above it.',
      );
    } else if (reading.boxless.has(number)) leftOut('it has no "[ ]"');
  });

  return reading.tasks.flatMap((item) => {
    const [line = 1] = linesIn(item.raw);
    const task = item.text
      .replace(LINE_TAG, "")
      .replace(/[ \t]+$/gm, "")
      .trim();
    const [, number, url] = TICKET.exec(task) ?? [];
    const issue = number ?? url;
    const problem = (message: string, hint?: string) => problemAt(line, message, hint);
    if (STRUCK_THROUGH.test(firstLine(task)))
      throw problem("this task is struck through, but not ticked", 'Write "- [x]" to leave it out.');
    return task ? { task: issue ? "" : task, issue, needs: [], problem } : [];
  });
}

/** Whether the text has boxes, and a tick in each. */
export function isAllTicked(text: string): boolean {
  const ticks = [...tidied(text).matchAll(BOX)].map(([, , tick]) => tick);
  return ticks.length > 0 && ticks.every(Boolean);
}

/** Without what pasting from a terminal, a word processor or an indented block leaves. Lines keep their numbers. */
function tidied(written: string): string {
  const text = withoutTerminalCodes(written)
    .replaceAll("\u00a0", " ")
    .replace(
      /^([ \t]*)(?:[-*+•–—] *)?([☐☑☒])\ufe0f?/gm,
      (_, indent, box) => `${indent}- [${box === "☐" ? " " : "x"}]`,
    )
    .replace(/^([ \t>]*)(?:[•◦▪–—] *)?(?=\[[ x]?\] )/gim, "$1- ")
    .replace(BOX, (_, bullet, tick) => `${bullet} [${tick ? tick.replace(/[✓✔]/, "x") : " "}] `)
    // Markdown takes a box with its words on the next line for no box.
    .replace(/^([ \t]*(?:[-*+]|\d+[.)]) \[ \] )\n[ \t]+(?![-*+] |\d+[.)] )(\S.*)/gm, "$1$2\n");
  const margins = [...text.matchAll(/^[ \t]*(?=(?:[-*+]|\d+[.)]) \S)/gm)].map(([margin]) => margin);
  const margin = margins.reduce(
    (least, each) => (each.length < least.length ? each : least),
    margins[0] ?? "",
  );
  // Four spaces or a tab before every item would make the whole list a code block.
  return /\t| {4}/.test(margin) ? text.replace(new RegExp(`^${margin}`, "gm"), "") : text;
}

function read(tokens: Token[], reading: Reading): void {
  const note = (set: Set<number>, raw: string) => {
    for (const line of linesIn(raw)) set.add(line);
  };
  for (const token of tokens) {
    if (token.type === "blockquote") read(token.tokens ?? [], reading);
    else if (token.type === "code" && /^\s*(`{3,}|~{3,})[\s\S]*\n\s*\1[`~]*\s*$/.test(token.raw))
      note(reading.inCode, token.raw);
    else if (token.type === "html" && token.raw.trimStart().startsWith("<!--")) {
      if (token.raw.includes("-->")) note(reading.settled, token.raw);
    } else if (token.type === "html") {
      // Markdown sees no list right below a tag such as <details>.
      const inner = Lexer.lex(token.raw.replace(/^[ \t]*<.*/gm, ""));
      const lists = inner.filter(({ type }) => type === "list");
      read(lists, reading);
    } else if (token.type === "list") {
      const { items } = token as Tokens.List;
      const isChecklist = items.some(({ task }) => task);
      for (const item of items) {
        const before = reading.tasks.length;
        if (item.task && !item.checked) {
          reading.tasks.push(item);
          note(reading.settled, item.raw);
        } else read(item.tokens, reading);
        // An item with tasks below it is their heading.
        if (isChecklist && !item.task && reading.tasks.length === before && !/\[x\]/i.test(item.raw))
          note(reading.boxless, firstLine(item.raw));
      }
    }
  }
}

function linesIn(raw: string): number[] {
  return [...raw.matchAll(LINE_TAG)].map(([, line]) => Number(line));
}
