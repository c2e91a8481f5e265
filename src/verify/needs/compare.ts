import { keyOf, keysOf } from "../../ecosystems/report.js";
import { type CheckRun, passed } from "../runner.js";

/** What a test runner prints about a failure, as opposed to what the code under test logs. */
const REASON = /err|exception|assert|fail|expected|actual|received|^E |\.\w+:\d+: /i;
export const ASIDE = /^\W*(warn|(go: |info\W+)?download)/i;

const COMPARISON = /^\s*(actual|expected|received|left|right)\b|^E +(AssertionError: )?assert /i;
const STAND_IN = /0{8}|stand-in\.invalid/;
/** A printed value, present or absent, and the times, ports and temporary names that differ in every run. */
const INCIDENTAL =
  /[\w+:.-]+:\/\/\S*?(\[.*\]@)?stand-in\.invalid\/cst|\[redacted[^\]]*\]|\b(undefined|None|null|nil)\b|\/tmp\/\S*|[\w.-]*\d[\w.-]*/g;
/** An excerpt cuts long lines, at a place that a printed value moves. */
const COMPARED_LENGTH = 120;

/** A value of the same form that opens nothing, and leads to no server. */
export function standInFor(value: string): string {
  const scheme = /^[\w+:.-]+:\/\//.exec(value)?.[0];
  return scheme ? `${scheme}cst:cst@stand-in.invalid/cst` : "0".repeat(Math.max(value.length, 8));
}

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
  if (broke) return false;
  if (comparesStandIn(after) && !comparesStandIn(before)) return true;
  const lines = new Set(reasonsOf(after));
  return reasonsOf(before).some((line) => !lines.has(line));
}

/** Whether a failed assertion was about the stand-in. One that only prints it needs nothing. */
function comparesStandIn({ result }: CheckRun): boolean {
  return result.excerpt.split("\n").some((line) => COMPARISON.test(line) && STAND_IN.test(line));
}

/** The lines that say why it failed, less what may differ without the reason doing so. */
function reasonsOf({ result, report }: CheckRun): string[] {
  return result.excerpt
    .split("\n")
    .filter((line) => !ASIDE.test(line) && (report.failed === 0 || REASON.test(line)))
    .map((line) => line.replace(INCIDENTAL, "").replace(/\W+/g, "").slice(0, COMPARED_LENGTH));
}
