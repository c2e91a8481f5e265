import { keyOf, keysOf } from "../results/report.js";
import { type CheckRun, passed } from "../runner.js";

/** What a test runner prints about a failure, as opposed to what the code under test logs. */
const REASON = /err|exception|assert|fail|expected|actual|received|^E |\.\w+:\d+: /i;
const ASIDE = /^\W*(warn|(go: |info\W+)?download)/i;

export function failsOrSkips(run: CheckRun): boolean {
  return !passed(run) || Boolean(run.skips) || keysOf(run.report, "skipped").size > 0;
}

/** Whether what failed or was skipped `before` went differently `after`. A plain bug fails the same way twice. */
export function wentFurther(before: CheckRun, after: CheckRun): boolean {
  const [failed, skipped] = [keysOf(before.report, "failed"), keysOf(before.report, "skipped")];
  const mended = after.report.tests.some(
    (test) =>
      (test.status === "passed" && failed.has(keyOf(test))) ||
      (test.status !== "skipped" && skipped.has(keyOf(test))),
  );
  if (mended || (after.skips ?? 0) < (before.skips ?? 0)) return true;
  if (passed(before)) return (after.report.ran ?? 0) > (before.report.ran ?? 0);
  if (passed(after)) return true;
  // A test that expects the thing to be absent has failed, which proves no need.
  const broke = [...keysOf(after.report, "failed")].some((key) => keysOf(before.report, "passed").has(key));
  const lines = new Set(reasonsOf(after));
  return !broke && reasonsOf(before).some((line) => !lines.has(line));
}

/** The lines that say why it failed, less the times, ports and temporary names that differ in every run. */
function reasonsOf({ result, report }: CheckRun): string[] {
  return result.excerpt
    .split("\n")
    .filter((line) => !ASIDE.test(line) && (report.failed === 0 || REASON.test(line)))
    .map((line) =>
      line
        .replace(/\/tmp\/\S*|[\w.-]*\d[\w.-]*/g, "")
        .replace(/\W+/g, " ")
        .trim(),
    );
}
