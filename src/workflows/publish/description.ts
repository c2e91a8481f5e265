import { describeFinding } from "../../evidence/answers.js";
import type { CheckResult } from "../../evidence/gates/checks.js";
import { filesOf } from "../../evidence/gates/test-changes.js";
import type { Receipt } from "../../runs/receipt.js";
import { code, sections } from "../../text/markdown.js";
import { clip, formatUsd, oneLine, plural, someOf } from "../../text/text.js";
import { END } from "./marker.js";
import { fitting, quoted } from "./quote.js";

/** A description before it is cut to size. Its text is already safe to publish. */
export interface Content {
  marker: string;
  link: string;
  /** One line for each changed test that awaits a decision, and the developer's reason. */
  changedTests: string[];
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
const CUT = "\n>\n> … (cut to fit)";

/** The receipt and the changed tests take their room first; the prose shares what is left. */
export function describe(content: Content, limit: number): string {
  const { marker, link, changedTests, receipt } = content;
  let room = Math.min(limit, READABLE) - marker.length - link.length - END.length - HEADINGS;
  const evidence = listWithin(receipt, room * (changedTests.length > 0 ? 0.4 : 0.6));
  const tests = listWithin(changedTests, room * 0.35);
  room -= evidence.length + tests.length;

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
      "Changed tests: check these first":
        tests && `${tests}${prose.reason && `\n\nThe developer says:\n${prose.reason}`}`,
      Request: prose.request,
      Plan: prose.plan,
      Summary: prose.summary,
      Receipt: evidence,
    },
    2,
  );
  return [marker, body, link, END].filter(Boolean).join("\n\n");
}

/** The receipt as a list. `safe` makes other people's text fit to publish. */
export function receiptLines(receipt: Receipt, safe: (text: string) => string): string[] {
  const { outcome, commit, change, review, protectedPaths, newTestsFailOnBase } = receipt;
  const brief = (text: string, limit = 240) => clip(oneLine(safe(text)), limit);
  const accepted = filesOf(receipt.testChanges.filter((each) => each.accepted));
  const size = change ? `, ${plural(change.files, "file")}, +${change.insertions} −${change.deletions}` : "";
  const models = [...new Set(Object.values(receipt.models))].join(", ");
  const checks = receipt.checks.toSorted(
    (a, b) => Number(a.status === "passed") - Number(b.status === "passed"),
  );
  return [
    `**${outcome[0]?.toUpperCase()}${outcome.slice(1)}**${commit ? ` at ${commit.slice(0, 12)}` : ""}${size}. ${brief(receipt.reason)}`,
    protectedPaths.length > 0 && `✗ Protected paths changed: ${code(brief(someOf(protectedPaths)))}`,
    checks.length === 0 && "No check was run on this commit.",
    ...checks.map((check) => checkLine(check, brief(check.command, 120))),
    review && `${review.verdict === "approve" ? "✓" : "✗"} Review by a model: ${brief(review.summary)}`,
    accepted.length > 0 && `Accepted changes to tests: ${code(brief(someOf(accepted)))}`,
    newTestsFailOnBase === true && "✓ The new tests fail without the change.",
    newTestsFailOnBase === false && "The new tests also pass without the change.",
    [formatUsd(receipt.costUsd), plural(receipt.rounds, "round"), brief(models), `cst run ${receipt.run}`]
      .filter(Boolean)
      .join(" · "),
    ...(review?.findings.map((finding) => brief(describeFinding(finding))) ?? []),
  ].filter((line) => typeof line === "string");
}

function checkLine({ status, exitCode }: CheckResult, command: string): string {
  if (status === "passed") return `✓ ${code(command)}`;
  return `✗ ${code(command)} (${status === "failed" && exitCode ? `exit ${exitCode}` : status})`;
}

/** The first line stays, however little room there is. */
function listWithin(lines: string[], limit: number): string {
  const items = lines.map((line) => `- ${line}`);
  const kept = items.slice(0, Math.max(1, fitting(items, limit - 20).length));
  return [...kept, ...(kept.length < items.length ? [`- and ${items.length - kept.length} more`] : [])].join(
    "\n",
  );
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
