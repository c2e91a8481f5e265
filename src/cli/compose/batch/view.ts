import { succeeded } from "../../../evidence/outcome.js";
import { redactSecrets } from "../../../privacy/secrets/redact.js";
import { costOf, type Run } from "../../../runs/schema.js";
import { firstLine, formatUsd, plural } from "../../../text/text.js";
import { actionFor, type Batch } from "../../../workflows/batch/open.js";
import type { BatchFrontend } from "../../../workflows/batch/run.js";
import { requestFor } from "../../../workflows/batch/tasks.js";
import type { Context } from "../../context.js";
import { canRedraw, errorStyle, printable, style } from "../../style.js";
import { table } from "../../table.js";
import { truncate } from "../../width.js";
import { eventLine } from "../event-line.js";
import { elapsed, newSpinner, REFRESH_MS, spinnerRoom } from "../spinner.js";

interface Row {
  name: string;
  run: Run;
  step: string;
  tool: string;
  startedAt: number;
  /** What the run had cost before this command. */
  earlierUsd: number;
}

/** On a terminal, finished tasks scroll by above a table of the working ones. Elsewhere, each step is a line. */
export function batchView(batch: Batch): Omit<BatchFrontend, "signal"> & { close(): void } {
  const live = canRedraw();
  const rows = new Map<string, Row>();
  const said = new Set<string>();
  let ended = batch.tasks.filter((task) => actionFor(batch, task) === "skip").length;
  let settledUsd = batch.spentUsd;
  const added = ({ run, earlierUsd }: Row) => costOf(run.calls) - earlierUsd;

  const spinner = newSpinner();
  const refresh = () => {
    const spent = [...rows.values()].reduce((total, row) => total + added(row), settledUsd);
    const totals = `${ended}/${batch.tasks.length} ended · ${rows.size} working · ${formatUsd(spent)} of ${formatUsd(batch.budgetUsd)}`;
    spinner.text = frame(errorStyle.bold(totals), [...rows.values()]);
  };
  const timer = live ? setInterval(refresh, REFRESH_MS) : undefined;
  if (live) spinner.start("starting");
  const print = (line: string) => {
    if (live) spinner.clear();
    process.stderr.write(`${line}\n`);
  };

  return {
    onEvent({ name }, event, run) {
      const [startedAt, earlierUsd] = [Date.now() - run.workedMs, costOf(run.calls)];
      const row = rows.get(name) ?? { name, run, step: "", tool: "", startedAt, earlierUsd };
      rows.set(name, row);
      const { type, text, round } = event;
      if (type === "step") Object.assign(row, { step: round ? `round ${round}: ${text}` : text, tool: "" });
      if (type === "tool") row.tool = text;
      if (type === "tool" || type === "say") return;
      // Who pays, and what the machine lacks, is the same for every run.
      const isPayer = text.startsWith("Paid by");
      if (isPayer || text.startsWith("No OS sandbox")) {
        if (!said.has(text)) print(eventLine(event, errorStyle));
        said.add(text);
      } else if (!live || type === "warn")
        print(`${label(name)} ${eventLine(event, errorStyle).trimStart()}`);
    },
    onEnded({ name, outcome, reason, costUsd }) {
      const row = rows.get(name);
      if (row) settledUsd += added(row);
      rows.delete(name);
      ended++;
      const type = succeeded(outcome) ? "pass" : outcome === "failed" ? "fail" : "warn";
      const text = `${outcome}, ${formatUsd(costUsd)}${type === "pass" ? "" : `: ${reason}`}`;
      print(`${label(name)} ${eventLine({ at: "", type, text }, errorStyle).trimStart()}`);
    },
    close() {
      clearInterval(timer);
      if (live) spinner.stop();
    },
  };
}

function label(name: string): string {
  return errorStyle.dim(`[${printable(name).replace(/\s/g, " ")}]`);
}

/** Never taller or wider than the window, where it could not be redrawn. */
function frame(totals: string, rows: Row[]): string {
  const lines = table(rows, [
    { title: "task", text: ({ name }) => name, shrink: true },
    { title: "time", text: ({ startedAt }) => elapsed(startedAt), align: "right" },
    { title: "cost", text: ({ run }) => formatUsd(costOf(run.calls)), align: "right" },
    { title: "step", text: ({ step, tool }) => (tool ? `${step} · ${tool}` : step), shrink: true },
  ]).split("\n");
  return [totals, ...(rows.length > 0 ? lines.map((line) => `  ${line}`) : [])]
    .slice(0, Math.max(1, (process.stderr.rows || 24) - 2))
    .map((line) => truncate(line, spinnerRoom()))
    .join("\n");
}

export function showBatchDryRun(context: Context, batch: Batch): void {
  const rows = batch.tasks.map((task) => {
    const { run = null, outcome = null } = batch.earlier.get(task.key)?.receipt ?? {};
    return {
      dryRun: true,
      name: task.name,
      task: redactSecrets(task.entry.task),
      issue: task.entry.issue ?? null,
      needs: task.needs.map(({ name }) => name),
      composition: requestFor(task, batch.common).composition,
      action: actionFor(batch, task),
      run,
      outcome,
    };
  });
  context.result(rows, () =>
    [
      `${style.bold("DRY RUN")}  ${plural(rows.length, "task")}, ${batch.jobs} at a time, within ${formatUsd(batch.budgetUsd)}. Nothing was changed or spent.`,
      table(rows, [
        { title: "name", text: ({ name }) => name },
        { title: "action", text: ({ action, outcome }) => (outcome ? `${action} (${outcome})` : action) },
        { title: "needs", text: ({ needs }) => needs.join(", "), shrink: true },
        { title: "task", text: ({ task, issue }) => firstLine(task) || `Issue ${issue}`, shrink: true },
      ]),
    ].join("\n\n"),
  );
}
