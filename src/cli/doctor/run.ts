import { usageError } from "../../text/errors.js";
import { plural } from "../../text/text.js";
import { runCheckup } from "../../workflows/doctor/checkup.js";
import type { CheckupLine } from "../../workflows/doctor/line.js";
import { buildReport } from "../../workflows/doctor/report.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";

const PAINT = { ok: style.green, warn: style.yellow, fail: style.red, skip: style.dim };

interface Flags {
  report?: boolean;
  fileIssue?: boolean;
  repo?: string;
  yes?: boolean;
}

export async function run(context: Context, flags: Flags) {
  if (flags.fileIssue) return (await import("./file-issue.js")).showAndFile(context, flags);
  if (flags.repo !== undefined || flags.yes)
    throw usageError("--repo and --yes are for filing an issue.", "Add --file-issue, or leave them out.");
  const findings = await runCheckup(context.cwd);
  if (flags.report) return context.result(buildReport(findings), ({ body }) => body);
  const ok = findings.every(({ status }) => status !== "fail");
  if (!ok) process.exitCode = 2;
  context.result({ ok, checks: findings }, () => render(findings));
}

function render(findings: readonly CheckupLine[]): string {
  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const lines = findings.map(({ name, status, detail, fix }) => {
    const text = printable(detail) + (fix ? `\n${style.bold(printable(fix))}` : "");
    const head = PAINT[status](status.padEnd(6)) + name.padEnd(width);
    return head + text.replaceAll("\n", `\n${" ".repeat(6 + width)}`);
  });
  const count = (wanted: CheckupLine["status"]) => findings.filter(({ status }) => status === wanted).length;
  const warnings = count("warn") > 0 ? `, with ${plural(count("warn"), "warning")}` : "";
  const verdict = count("fail") > 0 ? `${plural(count("fail"), "problem")} to fix` : "Ready";
  return `${lines.join("\n")}\n\n${verdict}${warnings}.`;
}
