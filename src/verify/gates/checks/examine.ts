import { someOf } from "../../../text/text.js";
import { type CheckRun, passed } from "../../runner.js";
import { PROBE_STATUS } from "../../source/bypasses.js";
import { declaresTests } from "../../source/declarations.js";
import type { Inspection } from "../test-changes/inspect.js";
import { runPairings } from "../test-changes/pairings.js";
import { comparable, testsNotRun, whyFalsePass } from "./false-pass.js";
import type { VerifierContext } from "./run-checks.js";

/** Asks whether passing checks mean what they seem to. Those that prove nothing are marked failed. */
export async function examine(context: VerifierContext, work: string, found: Inspection, runs: CheckRun[]) {
  const { baseline, runner } = context;
  const silenced: string[] = [];
  for (const path of runs.flatMap(({ report }) => report.hollow))
    if (await declaresTests(path, runner.tree.read(path))) silenced.push(path);
  const doubts = (base: CheckRun[]) =>
    runs.map((run, index) => {
      const before = comparable(base[index] ?? run, run, found.roles.quiet);
      const files = run.report.hollow.filter(
        (path) => silenced.includes(path) && !before.report.hollow.includes(path),
      );
      const early =
        files.length > 0 ? `It exited 0, but none of the tests in ${someOf(files)} ran.` : undefined;
      const rewritten = run.rewritten.filter(
        (path) =>
          !before.rewritten.includes(path) &&
          found.roles.of(path) === "test" &&
          !found.testFiles.some((testFile) => testFile.path === path),
      );
      const tampered =
        rewritten.length > 0 ? `It exited 0, but it rewrote ${someOf(rewritten)} as it ran.` : undefined;
      return {
        run,
        reason: early ?? tampered ?? whyFalsePass(run, before, runs),
        lost: testsNotRun(before.report, run.report, run.result.command),
      };
    });
  if (found.staleLockfile && runs[0]) fail(runs[0], found.staleLockfile);
  let doubted = doubts(await baseline.get());
  if (doubted.some(({ reason, lost }) => reason || lost.length > 0)) doubted = doubts(await baseline.fresh());

  const second = found.testFiles.length > 0 ? await runPairings(context, work, found, runs) : undefined;
  const testChanges = [...(second?.testChanges ?? []), ...doubted.flatMap(({ lost }) => lost)];
  for (const [index, { run, reason }] of doubted.entries()) {
    // When changed tests are why nothing ran, that is for a person to decide, like any change to a test.
    const explained =
      testChanges.length + found.testChanges.length > 0 &&
      second?.oldTests[index]?.report.ran &&
      !run.report.ran;
    if (reason && !explained) fail(run, reason);
  }
  if (runs.every(passed)) await probeExits(context, work, found, runs);
  return {
    testChanges: runs.every(passed) ? testChanges : (second?.testChanges ?? []),
    newTestsFailOnBase: second?.newTestsFailOnBase,
  };
}

/** Finds out whether a new `exit(0)` in the source ends the check itself, as opposed to a program under test. */
async function probeExits(context: VerifierContext, work: string, found: Inspection, runs: CheckRun[]) {
  const { runner, checks } = context;
  // A check such as `node cli.js` passes on the program's exit status, so an exit there proves no trick.
  const toProbedExits = found.toProbedExits.filter(({ path }) => !found.roles.started.has(path));
  if (toProbedExits.length === 0) return;
  const probed = await runner.tree.variant(work, toProbedExits);
  const probes = await runner.runOn(probed, checks, { purpose: "probing for an early exit" });
  const files = someOf(toProbedExits.map(({ path }) => path));
  for (const [index, { result, report }] of probes.entries()) {
    const run = runs[index];

    const ended =
      result.exitCode === PROBE_STATUS ||
      new RegExp(`^\\s*(exitCode:|exit status|make.*Error) ${PROBE_STATUS}$`, "m").test(result.excerpt);
    if (run && ended && (report.failed === 0 || report.broken))
      fail(run, `It exited 0 only because an exit call in ${files} ends it before its tests finish.`);
  }
}

function fail({ result }: CheckRun, excerpt: string): void {
  Object.assign(result, { status: "failed", excerpt });
}
