import { shortModelName } from "../../claude/prices.js";
import { formatTokens, within } from "../../explore/api/format.js";
import type { Item } from "../../explore/api/timeline.js";
import { describeWaste, formatCost, formatSpan, WASTE_NAMES } from "../../explore/api/wording.js";
import type { Overview } from "../../explore/session/overview.js";
import { Calendar } from "../../explore/usage/calendar.js";
import { asParagraphs, clip, dotted, firstLine, plural } from "../../text/text.js";
import { printable, style } from "../style.js";
import { type Column, table } from "../table.js";
import { counted, tokenColumns } from "./columns.js";

const FEW = 6;
const WIDE = 72;

export function renderOverview(session: Overview, all: boolean): string {
  const { cwd, context, totals } = session;
  const section = <Row>(rows: readonly Row[], columns: Column<NoInfer<Row>>[]) => {
    const shown = all || rows.length <= FEW + 1 ? rows : rows.slice(0, FEW);
    const rest = shown === rows ? "" : style.dim(`\nand ${rows.length - shown.length} more (--all)`);
    return rows.length > 0 && table(shown, columns) + rest;
  };
  const cost: Column<{ costUsd: number }> = { title: "cost", text: formatCost, align: "right" };
  const tasks = session.tasks.map((task, index) => ({ ...task, number: index + 1 }));
  const filled = context.sources.reduce((total, { tokens }) => total + tokens, 0);
  const clock = (time: number) => new Calendar().clockOf(time);
  const origin = [session.id, session.project, session.branch, session.forkOf && `fork of ${session.forkOf}`];
  // Of a deleted transcript, only the cost and the date are known.
  const figures = [
    style.bold(formatCost(session)),
    session.exists && `${formatSpan(session.activeMs)} active of ${formatSpan(session.wallMs)}`,
    `from ${clock(Date.parse(session.first))}`,
    session.exists && `context peaked at ${formatTokens(context.peak)} tokens`,
  ];
  return asParagraphs([
    [style.bold(printable(session.title)), style.dim(printable(dotted(origin))), dotted(figures)].join("\n"),
    section(totals.models, [
      { title: "model", text: ({ model }) => shortModelName(model), shrink: true },
      ...tokenColumns(WIDE),
      cost,
    ]),
    section(all || tasks.length <= FEW + 1 ? tasks : tasks.toSorted((a, b) => b.costUsd - a.costUsd), [
      { title: "task", text: ({ number }) => String(number), align: "right" },
      cost,
      { title: "active", text: ({ activeMs }) => formatSpan(activeMs), align: "right" },
      counted("tools", "toolCalls"),
      { title: "kind", text: ({ kind }) => kind },
      { title: "prompt", text: ({ prompt }) => prompt, shrink: true },
    ]),
    section(session.tools, [
      { title: "tool", text: ({ name }) => name, shrink: true },
      counted("calls", "calls"),
      { ...counted("errors", "errors"), paint: (text, { errors }) => (errors > 0 ? style.red(text) : text) },
      { title: "result tokens", text: ({ tokens }) => formatTokens(tokens), align: "right" },
    ]),
    section(session.files, [
      { title: "file", text: ({ path }) => within(cwd, path), shrink: true },
      counted("reads", "reads"),
      counted("edits", "edits"),
      {
        title: "lines",
        text: ({ edits, added, removed }) => (edits > 0 ? `+${added} −${removed}` : ""),
        align: "right",
      },
    ]),
    section(session.agents, [
      {
        title: "subagent",
        text: ({ id, depth }) => `${depth > 0 ? `${"  ".repeat(depth - 1)}└ ` : ""}${id}`,
      },
      cost,
      counted("tools", "toolCalls"),
      { title: "type", text: ({ type }) => type, shrink: true },
      { title: "task", text: ({ description }) => description, shrink: true },
    ]),
    section(context.sources, [
      { title: "context, estimated", text: ({ name }) => name, shrink: true },
      { title: "tokens", text: ({ tokens }) => formatTokens(tokens), align: "right" },
      { title: "share", text: ({ tokens }) => `${Math.round((100 * tokens) / filled)}%`, align: "right" },
    ]),
    section(context.compactions, [
      { title: plural(context.compactions.length, "compaction"), text: ({ at }) => clock(at) },
      { title: "tokens", text: ({ tokens }) => formatTokens(tokens), align: "right" },
      { title: "trigger", text: ({ trigger }) => trigger },
    ]),
    section(session.waste, [
      {
        title: "waste, estimated",
        text: ({ kind }) => WASTE_NAMES[kind],
        paint: (text) => style.yellow(text),
      },
      cost,
      { title: "what", text: (waste) => describeWaste(waste, cwd), shrink: true },
    ]),
  ]);
}

/** Prompts and replies in full, and a line for each tool call. */
export function renderConversation(items: readonly Item[], cwd: string): string {
  const calendar = new Calendar();
  const lines = items.flatMap(({ kind, at, body, name, subject, failed, change, result }) => {
    const said = printable(body.text).trim() + (body.length > body.text.length ? "…" : "");
    switch (kind) {
      case "prompt":
        return ["", style.dim(calendar.clockOf(at)), style.bold.cyan(said.replace(/^/gm, "> "))];
      case "reply":
        return ["", said];
      case "tool": {
        const size = change && !failed ? style.dim(` +${change.added} −${change.removed}`) : "";
        const error = failed ? style.red(`  ${printable(clip(firstLine(result?.text ?? ""), 100))}`) : "";
        return [
          `  ${failed ? style.red("✗") : style.dim("·")} ${printable(name)} ${style.dim(printable(within(cwd, subject)))}${size}${error}`,
        ];
      }
      case "compaction":
      case "notice":
        return [style.yellow(`  ${firstLine(said)}`)];
      default:
        return [];
    }
  });
  return lines.join("\n").replace(/^\n/, "");
}
