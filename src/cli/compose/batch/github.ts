import { appendFileSync } from "node:fs";
import { standsAgainst } from "../../../evidence/gate.js";
import { succeeded } from "../../../evidence/outcome.js";
import { usageError } from "../../../text/errors.js";
import { clip, oneLine } from "../../../text/text.js";
import type { JoinedReceipt } from "../../../workflows/batch/join.js";
import { worstOutcome } from "../../../workflows/batch/receipt.js";
import { printable } from "../../style.js";
import { markdownReport } from "./markdown.js";
import { costOfAll } from "./summary.js";

/** Tells a GitHub Actions runner the result: step outputs, the job summary and annotations. */
export function tellGitHub(receipts: JoinedReceipt[]): void {
  const { GITHUB_OUTPUT, GITHUB_STEP_SUMMARY } = process.env;
  if (!GITHUB_OUTPUT || !GITHUB_STEP_SUMMARY)
    throw usageError("--github works only in a step of GitHub Actions.", "Elsewhere, use --out report.md");
  const only = receipts.length === 1 ? receipts[0] : undefined;
  const outputs = {
    outcome: worstOutcome(receipts),
    "cost-usd": costOfAll(receipts),
    unfinished: receipts.filter(({ outcome }) => !succeeded(outcome)).length,
    run: only?.run,
    branch: only?.branch,
    commit: only?.commit,
    "pull-request": only?.pullRequest?.url,
  };
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${oneLine(String(value ?? ""))}\n`);
  appendFileSync(GITHUB_OUTPUT, lines.join(""));
  appendFileSync(GITHUB_STEP_SUMMARY, markdownReport(receipts));
  // The runner reads commands from both streams, and stdout may be JSON.
  for (const { name, outcome, reason, hint, rows = [] } of receipts) {
    if (succeeded(outcome)) continue;
    annotate(
      outcome === "failed" ? "error" : "warning",
      { title: `${name}: ${outcome}` },
      `${reason}\n${hint ?? ""}`,
    );
    for (const { gate, file, line, text } of rows.filter(standsAgainst))
      annotate("notice", { title: `${name}: ${gate}`, file, line }, text);
  }
}

function annotate(
  level: string,
  properties: Record<string, string | number | undefined>,
  message: string,
): void {
  const escaped = (text: string, special: RegExp) => printable(text).replace(special, encodeURIComponent);
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escaped(String(value), /[%\n:,]/g)}`,
  );
  process.stderr.write(`::${level} ${given.join(",")}::${escaped(clip(message.trim(), 2000), /[%\n]/g)}\n`);
}
