import type { TestChange } from "../../../evidence/gates/test-changes.js";
import { type CheckRun, passed } from "../../runner.js";
import { comparable, testsNotRun, whyFalsePass } from "../checks/false-pass.js";
import type { VerifierContext } from "../checks/run-checks.js";
import { onlyCoverageFailed, thresholdsOff, withoutThresholds } from "./coverage.js";
import type { Inspection } from "./inspect.js";
import { explainFailure, failOnBase } from "./kinds.js";

/** Runs the base's tests on the work's source, and the work's tests on the base's source. */
export async function runPairings(
  context: VerifierContext,
  commit: string,
  found: Inspection,
  work: CheckRun[],
) {
  const { runner, baseline, checks } = context;
  const { testFiles } = found;
  const oldTests = await runOldTests(context, commit, found);
  const base = await (oldTests.every(passed) ? baseline.get() : baseline.fresh());
  // If the work fixes an endless loop, its new test never ends on the base, so that run has a time limit.
  const limitMs = Math.max(30_000, 5 * Math.max(...work.map(({ result }) => result.durationMs)));
  const newTests = testFiles.some(({ role, after }) => role === "test" && after)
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
    // The work adds the project's first tests, so there were none to weaken.
    if (hasNoTests(before) && hasNoTests(run) && now.report.ran) return [];
    if (!passed(run) || whyFalsePass(run, comparable(before, now, found.roles.quiet), [now]))
      return explainFailure({ base: before, work: now, oldTests: run, newTests: newTests[index] }, testFiles);
    return testsNotRun(run.report, now.report, now.result.command, before.report);
  });
  return { testChanges, oldTests, newTestsFailOnBase: failOnBase(newTests, base) };
}

async function runOldTests(
  context: VerifierContext,
  commit: string,
  { toBaseTests, roles, testFiles }: Inspection,
) {
  const { runner, checks, tree } = context;
  const how = { purpose: "with the base's tests" };
  const restored = await tree.variant(commit, toBaseTests);
  const runs = await runner.runOn(restored, checks, how);
  const edits = runs.some(onlyCoverageFailed) && (await thresholdsOff(context, commit, roles, testFiles));
  return edits ? runner.runOn(await tree.variant(restored, edits), checks.map(withoutThresholds), how) : runs;
}

function hasNoTests({ report }: CheckRun): boolean {
  return report.ran === 0 && !report.broken;
}
