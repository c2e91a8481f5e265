import { shortModelName } from "../../claude/prices.js";
import { describeTools, type RunLine, runLines } from "../../explore/api/run-lines.js";
import { formatSpan } from "../../explore/api/wording.js";
import { reportRedactor } from "../../explore/report/redactor.js";
import { type RunReport, reportRun } from "../../explore/report/run.js";
import { openRepository } from "../../platform/repository.js";
import { redactStrings } from "../../privacy/secrets/redact.js";
import { findRun } from "../../runs/store.js";
import { clip, formatUsd } from "../../text/text.js";
import type { Context } from "../context.js";
import { tokenColumns } from "../explore/columns.js";
import { writeReport } from "../explore/write-report.js";
import { printable, style } from "../style.js";
import { table } from "../table.js";
import { paintOutcome } from "./outcome.js";

interface Options {
  html?: boolean;
  text?: boolean;
  out?: string;
  redact: boolean;
}

const WIDE = 125;

export async function run(context: Context, query: string | undefined, { html, text, out, redact }: Options) {
  const repository = await openRepository(context.cwd);
  const whole = reportRun(repository, findRun(repository, query));
  const report = redact ? redactStrings(whole, reportRedactor([repository.root])) : whole;
  const facts = { run: report.run, redacted: redact };
  if (html || (!text && /\.html?$/i.test(out ?? ""))) {
    const { pageHtml } = await import("../../explore/report/page.js");
    const page = pageHtml(report.receipt.task, { redacted: redact, run: report });
    writeReport(context, out ?? `run-${whole.run}.html`, page, facts);
  } else if (out === undefined || out === "-") context.result(report, renderReport);
  else {
    const content = context.json ? JSON.stringify(report, null, 2) : printable(renderReport(report));
    writeReport(context, out, `${content}\n`, facts);
  }
}

function renderReport(report: RunReport): string {
  const { run, outcome, task } = report.receipt;
  const lines: RunLine[] = [...runLines(report), { ...report.totals, depth: 0, name: "total", note: "" }];
  const emphasis = (text: string, { depth }: RunLine) => (depth === 0 ? style.bold(text) : text);
  return [
    `${paintOutcome(style.bold(outcome.toUpperCase()), outcome)}  ${printable(clip(task, 100))}  ${style.dim(run)}`,
    table(lines, [
      { title: "step", text: ({ depth, name }) => "  ".repeat(depth) + name, paint: emphasis },
      { title: "", text: ({ note }) => shortModelName(note), paint: (text) => style.dim(text) },
      { title: "cost", text: ({ costUsd }) => formatUsd(costUsd), align: "right", paint: emphasis },
      ...tokenColumns(WIDE),
      {
        title: "time",
        text: (row) => (row.durationMs > 0 ? formatSpan(row.durationMs) : ""),
        align: "right",
      },
      { title: "tools", text: describeTools, shrink: true },
    ]),
  ].join("\n\n");
}
