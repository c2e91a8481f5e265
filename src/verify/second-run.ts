import type { TestChange } from "../evidence/gates/test-changes.js";
import { onlyCoverageFailed, thresholdsOff, withoutThresholds } from "./coverage.js";
import { comparable, hollowPass, testsNotRun } from "./hollow-pass.js";
import type { Inspection } from "./inspect.js";
import type { Court } from "./judge.js";
import { explainFailure, failOnBase } from "./kinds.js";
import { type CheckRun, passed } from "./runner.js";

/** Runs the base's tests on the work's source, and the work's tests on the base's source. */
export async function secondRun(court: Court, commit: string, found: Inspection, work: CheckRun[]) {
  const { runner, baseline, checks } = court;
  const { judges } = found;
  const oldTests = await runOldTests(court, commit, found);
  const base = await (oldTests.every(passed) ? baseline.get() : baseline.fresh());
  // A new test for an endless loop never ends on the base.
  const limitMs = Math.max(30_000, 5 * Math.max(...work.map(({ result }) => result.durationMs)));
  const newTests = judges.some(({ role, after }) => role === "test" && after)
    ? found.toBaseSource.length === 0
      ? work
      : await runner.runOn(await runner.tree.variant(commit, found.toBaseSource), checks, {
          purpose: "new tests on the base",
          limitMs,
        })
    : [];

  const testChanges = oldTests.flatMap((run, index): TestChange[] => {
    const [before, now] = [base[index], work[index]];
    if (!before || !now) return [];
    // The first tests of a project have no earlier ones to answer to.
    if (hasNoTests(before) && hasNoTests(run) && now.report.ran) return [];
    if (!passed(run) || hollowPass(run, comparable(before, now, found.roles.quiet), [now]))
      return explainFailure({ base: before, work: now, oldTests: run, newTests: newTests[index] }, judges);
    return testsNotRun(run.report, now.report, now.result.command, before.report);
  });
  return { testChanges, oldTests, newTestsFailOnBase: failOnBase(newTests, base) };
}

async function runOldTests(court: Court, commit: string, { toBaseTests, roles, judges }: Inspection) {
  const { runner, checks } = court;
  const { tree } = runner;
  const occasion = { purpose: "with the base's tests" };
  const restored = await tree.variant(commit, toBaseTests);
  const runs = await runner.runOn(restored, checks, occasion);
  const edits =
    runs.some(onlyCoverageFailed) && (await thresholdsOff({ ...court, tree }, commit, roles, judges));
  return edits
    ? runner.runOn(await tree.variant(restored, edits), checks.map(withoutThresholds), occasion)
    : runs;
}

function hasNoTests({ report }: CheckRun): boolean {
  return report.ran === 0 && !report.broken;
}
