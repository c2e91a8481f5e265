import { promptSize } from "../../claude/prices.js";
import { folderName, formatTokens } from "../../explore/api/format.js";
import { formatUsageCost, TOKEN_COLUMNS } from "../../explore/api/wording.js";
import type { Calendar } from "../../explore/usage/calendar.js";
import type { RunRow, RunUsage } from "../../explore/usage/runs.js";
import type { Grouping, Usage, UsageRow } from "../../explore/usage/summarise.js";
import type { Totals } from "../../explore/usage/totals.js";
import { withTilde } from "../../platform/paths.js";
import { formatCount, formatUsd, plural } from "../../text/text.js";
import { paintOutcome } from "../compose/outcome.js";
import { style } from "../style.js";
import { type Column, table, tableWidth } from "../table.js";
import type { UsageReport } from "./usage.js";

const BAR = { least: 4, narrowest: 10, widest: 24 };
const EIGHTHS = ["", ..."▏▎▍▌▋▊▉"];
/** A smaller gap would print as nothing. */
const LEAST_GAP_USD = 0.00005;

function figure(title: string, text: (totals: Totals) => string): Column<Totals> {
  return { title, text, align: "right" };
}
const REQUESTS = figure("requests", ({ requests }) => formatCount(requests));
const COST = figure("cost", formatUsageCost);
const DETAILED = [
  REQUESTS,
  ...TOKEN_COLUMNS.slice(1).map(({ title, count }) =>
    figure(title.toLowerCase(), (row) => formatTokens(count(row))),
  ),
  COST,
];
const BRIEF = [figure("tokens", (totals) => formatTokens(promptSize(totals) + totals.output)), COST];

export function usageTable(report: UsageReport, calendar: Calendar): string {
  const [body, notes] =
    report.by === "run"
      ? [withBars(report.rows, report.totals, RUN_LABELS), runNotes(report.totals)]
      : [withBars(report.rows, report.totals, labelsOf(report.by, report, calendar)), notesOf(report)];
  const { partialRequests } = report.totals;
  const footnotes = [
    "Costs are at API list prices; a subscription is billed differently.",
    ...(report.by === "block" ? ["Blocks only estimate the 5-hour windows of a plan's limit."] : []),
    ...(partialRequests > 0
      ? [`Output may be too low for ${plural(partialRequests, "request")} logged without a final count.`]
      : []),
  ];
  return [body, "", ...notes, ...footnotes.map((note) => style.dim(note))].join("\n");
}

/** The rows, then their total. Where the terminal is narrow, the kinds of token make way for the bars. */
function withBars<Row extends Totals>(rows: Row[], totals: Totals, labels: Column<Row>[]): string {
  const isRow = (line: Totals): line is Row => line !== totals;
  const most = rows.reduce((largest, { costUsd }) => Math.max(largest, costUsd), 0);
  const lines = [...rows, totals];
  const columns = (figures: Column<Totals>[], barWidth: number): Column<Totals>[] => [
    ...labels.map((label, index) => ({
      ...label,
      text: (line: Totals) => (isRow(line) ? label.text(line) : index === 0 ? "Total" : ""),
      paint: (text: string, line: Totals) =>
        isRow(line) ? (label.paint?.(text, line) ?? text) : style.bold(text),
    })),
    ...figures.map((column) => ({
      ...column,
      paint: (text: string, line: Totals) => (isRow(line) ? text : style.bold(text)),
    })),
    {
      title: "",
      text: (line) => (isRow(line) && line.costUsd > 0 ? bar((line.costUsd / most) * barWidth) : ""),
      paint: (text) => style.cyan(text),
    },
  ];
  const room = process.stdout.isTTY && process.stdout.columns;
  if (!room) return table(lines, columns(DETAILED, BAR.widest));
  const spare = (figures: Column<Totals>[]) => room - tableWidth(lines, columns(figures, 1).slice(0, -1)) - 2;
  const figures = [DETAILED, [REQUESTS, ...BRIEF]].find((choice) => spare(choice) >= BAR.narrowest) ?? BRIEF;
  return table(lines, columns(figures, Math.min(BAR.widest, Math.max(BAR.least, spare(figures)))));
}

function bar(cells: number): string {
  const eighths = Math.max(1, Math.round(cells * 8));
  return "█".repeat(eighths >> 3) + EIGHTHS[eighths % 8];
}

function labelsOf(by: Grouping, { rows }: Usage, calendar: Calendar): Column<UsageRow>[] {
  const clock = (time: string) => calendar.clockOf(Date.parse(time));
  switch (by) {
    case "day":
    case "month":
      return [{ title: by, text: ({ key }) => key }];
    case "week":
      return [{ title: "week of", text: ({ key }) => key }];
    case "block":
      return [{ title: "block from", text: ({ key, active }) => clock(key) + (active ? " (now)" : "") }];
    case "model":
      return [{ title: by, text: ({ key }) => key, shrink: true }];
    case "project":
      return [{ title: by, text: projectNames(rows.map(({ key }) => key)), shrink: true }];
    case "session": {
      const isShortEnough = new Set(rows.map(({ key }) => key.slice(0, 8))).size === rows.length;
      const gap: Column<UsageRow> = { title: "gap", text: ({ gapUsd }) => gapText(gapUsd), align: "right" };
      return [
        { title: by, text: ({ key }) => (isShortEnough ? key.slice(0, 8) : key) },
        { title: "project", text: ({ project = "" }) => folderName(project), shrink: true },
        { title: "last active", text: ({ last }) => clock(last) },
        ...(rows.some(({ gapUsd }) => gapText(gapUsd)) ? [gap] : []),
      ];
    }
  }
}

/** A project goes by its folder's name, or by its path where two share a name. */
function projectNames(projects: string[]): (row: UsageRow) => string {
  const names = projects.map(folderName);

  return ({ key }) => {
    const name = folderName(key);
    return names.indexOf(name) === names.lastIndexOf(name) ? name : withTilde(key);
  };
}

function gapText(usd = 0): string {
  return Math.abs(usd) < LEAST_GAP_USD ? "" : (usd > 0 ? "+" : "-") + formatUsd(Math.abs(usd));
}

function notesOf({ by, totals: { gapUsd } }: { by: Grouping } & Usage): string[] {
  if (!gapText(gapUsd)) return [];
  const cause = gapUsd > 0 ? "more: unlogged requests, or other prices" : "less";
  const where = by === "session" ? "" : " See --by session.";
  return [`Claude Code's own totals are ${formatUsd(Math.abs(gapUsd))} ${cause}.${where}`];
}

const RUN_LABELS: Column<RunRow>[] = [
  { title: "run", text: ({ key }) => key, shrink: true },
  { title: "project", text: ({ project }) => folderName(project), shrink: true },
  {
    title: "outcome",
    text: ({ outcome }) => outcome,
    paint: (text, { outcome }) => paintOutcome(text, outcome === "unfinished" ? "running" : outcome),
  },
];

function runNotes({ runs, verified, costPerVerifiedUsd, unpricedRequests }: RunUsage["totals"]): string[] {
  const count = `${verified} of ${plural(runs, "run")} verified`;
  if (costPerVerifiedUsd === null) return [`${count}.`];
  const cost = style.bold(formatUsageCost({ costUsd: costPerVerifiedUsd, unpricedRequests }));
  return [`${count}: ${cost} per verified task, counting the cost of every run.`];
}
