import { keyOf, keysOf, type Report } from "../../../ecosystems/report.js";
import type { TestChange } from "../../../evidence/gates/test-changes.js";
import { plural, someOf } from "../../../text/text.js";
import { type CheckRun, passed } from "../../runner.js";

const MOST_PER_FILE = 50;

/** Why a check's exit status 0 proves nothing, or undefined. `all` are the checks run with it. */
export function whyFalsePass(run: CheckRun, base: CheckRun, all: readonly CheckRun[]): string | undefined {
  const { ran, failed } = run.report;
  // A command such as `npm test || true` exits 0 with as many failures on the base, and is the user's choice.
  if (failed > 0 && !(passed(base) && base.report.failed >= failed)) {
    const names = run.report.tests.filter(({ status }) => status === "failed").map(({ name }) => name);
    return `It exited 0, but reported ${plural(failed, "failing test")}${names.length > 0 ? `: ${someOf(names)}` : ""}.`;
  }
  if (ran) return undefined;
  if (base.report.ran) return `It exited 0 having run no tests; on the base it ran ${base.report.ran}.`;
  // On the base the runner could not load its tests, so a fix should make some run. A mended lint prints nothing.
  if (base.report.broken && base.report.ran === 0) return "It exited 0 having run no tests.";
  if (all.every(({ report }) => report.ran === 0))
    return "It exited 0 having run no tests. Add a test for the change.";
  return undefined;
}

/** The base's run to hold `run` against. A quiet script shows its runner's report only on failure. */
export function comparable(base: CheckRun, run: CheckRun, quiet: boolean): CheckRun {
  return quiet && !passed(base) && run.report.ran === undefined ? { ...base, report: run.report } : base;
}

/** The tests that ran in `earlier` and do not in `later`. `repeat` is another run of the earlier tests. */
export function testsNotRun(earlier: Report, later: Report, command: string, repeat?: Report): TestChange[] {
  const namesPasses = keysOf(later, "passed").size > 0 || !later.ran;
  const stable = repeat ? keysOf(repeat, "passed", "failed") : new Set();
  const ran = keysOf(later, "passed", "failed");
  const skipped = keysOf(later, "skipped");
  const total = ({ ran = 0, hollow, failedFiles = 0 }: Report) => ran - hollow.length - failedFiles;
  const missing = total(earlier) - total(later);
  const perFile = new Map<string | undefined, number>();
  const gone = earlier.tests
    .filter((test) => test.status !== "skipped" && !ran.has(keyOf(test)))
    // A name may hold a date or a random value, so absence counts only for one seen twice, or with a lower total.
    .filter((test) => skipped.has(keyOf(test)) || (namesPasses && (missing > 0 || stable.has(keyOf(test)))))
    .filter(({ file }) => (perFile.set(file, (perFile.get(file) ?? 0) + 1).get(file) ?? 0) <= MOST_PER_FILE)
    .map((test): TestChange => {
      const detail = skipped.has(keyOf(test)) ? "is now skipped" : "no longer runs";
      return { file: test.file ?? "", test: test.name, kind: "gone", detail };
    });
  if (gone.length > 0 || missing <= 0) return gone;
  return [
    { file: "", kind: "gone", detail: `\`${command}\` runs ${plural(missing, "test")} fewer than it did` },
  ];
}
