import prettyMs from "pretty-ms";
import * as z from "zod";
import { bullets, fenced } from "../../text/markdown.js";
import { plural, someOf } from "../../text/text.js";
import { defineGate, type GateRow } from "../gate.js";

/** One check as cst ran it. */
export const checkResultSchema = z.object({
  command: z.string(),
  /** Null when the check was ended before it exited. */
  exitCode: z.number().nullable(),
  /** `cannot-start` is a missing program or script, or a refused write; `silent` is a check that hit the idle limit. */
  status: z.enum(["passed", "failed", "cannot-start", "silent"]),
  durationMs: z.number(),
  /** The part of the output that explains a failure; empty for a pass. */
  excerpt: z.string(),
  /** The file that holds the output. */
  log: z.string().optional(),
  /** A `shared` check could meet the user's servers, and ran while no other such check did. */
  network: z.enum(["private", "shared"]).optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const checksGate = defineGate({
  title: "Checks",
  schema: z.array(checkResultSchema),
  rows(found) {
    const rows = found.map(rowOf);
    if (found.length === 0) rows.push({ level: "note", text: "no check was run" });
    if (networkOf(found) === "shared")
      rows.push({
        level: "note",
        text: "the checks shared the host's network or services, so they ran one at a time",
      });
    return rows;
  },
  objection(found) {
    const failed = failedChecks(found).map(({ command }) => command);
    const quoted = failed.map((command) => `\`${command}\``);
    return {
      code: "checks-failed",
      reason: `${someOf(failed)} failed`,
      reasonFor: {
        run: `the check ${quoted[0]} still fails`,
        merge: `${someOf(quoted)} failed on the merged result`,
      },
    };
  },
  shortfall: (found) => (found.length === 0 ? { code: "unchecked", reason: "no check was run" } : undefined),
  assurance: (found, { purpose }) =>
    purpose === "run" ? "the checks pass" : `${plural(found.length, "check")} passed`,
  feedback: (found) => ({ "Checks that fail now": describeFailures(found) }),
  forReviewer(found, { failingOnBase }) {
    const describe = ({ command }: CheckResult) =>
      `\`${command}\` passes${failingOnBase.includes(command) ? "; it failed before the change" : ""}`;
    return { "Check results": bullets(found.map(describe)) || "No check was run." };
  },
  progress: ({ level, text }) =>
    level === "note" ? undefined : `${text} ${level === "pass" ? "passes" : "fails"}`,
  setback: { result: "checks-failed", journal: "checks failed", nextSubject: "Fix the failing checks" },
  dependsOnMachine: true,
});

/** `shared` if any of the checks was; null when none says. */
export function networkOf(checks: readonly CheckResult[]): NonNullable<CheckResult["network"]> | null {
  return (checks.find(({ network }) => network === "shared") ?? checks[0])?.network ?? null;
}

export function failedChecks(checks: readonly CheckResult[]): CheckResult[] {
  return checks.filter((check) => check.status !== "passed");
}

/** The failed checks with their output, for a model. */
export function describeFailures(checks: readonly CheckResult[]): string {
  return failedChecks(checks)
    .map(({ command, exitCode, status, excerpt }) => {
      const exit = exitCode ? `exited ${exitCode}` : "failed";
      const how = status === "silent" ? "hung without output and was ended" : exit;
      return `\`${command}\` ${how}${excerpt ? `:\n${fenced(excerpt)}` : "."}`;
    })
    .join("\n\n");
}

function rowOf({ command, status, exitCode, durationMs, excerpt, log }: CheckResult): GateRow {
  const row = { text: command, literal: command };
  if (status === "passed") return { ...row, level: "pass", detail: prettyMs(durationMs) };
  const exit = exitCode === 0 ? "exit 0, but that proves nothing" : `exit ${exitCode}`;
  const details = {
    failed: exitCode === null ? "did not finish" : exit,
    "cannot-start": "cannot start",
    silent: "went silent and was stopped",
  };
  return { ...row, level: "fail", detail: details[status], output: excerpt, log };
}
