import { keyOf, keysOf, type TestResult } from "../../../ecosystems/report.js";
import type { TestChange } from "../../../evidence/gates/test-changes.js";
import { clip, someOf } from "../../../text/text.js";
import { type CheckRun, passed } from "../../runner.js";
import type { CheckedCommit } from "../checks/run-checks.js";
import type { ChangedTestFile } from "./inspect.js";

/** One check on the four pairings of old and new source with old and new tests. */
export interface Pairings {
  base: CheckRun;
  work: CheckRun;
  /** The work's source under the base's tests. */
  oldTests: CheckRun;
  /** The work's tests over the base's source; absent when no test was added or edited. */
  newTests: CheckRun | undefined;
}

/** Failures past this many are reported by file. */
const MOST_NAMED = 200;

/** The base's tests fail on the work: says which changes to tests or configuration the check's pass depends on. */
export function explainFailure(runs: Pairings, testFiles: readonly ChangedTestFile[]): TestChange[] {
  const { report, result } = runs.oldTests;
  const failing = report.tests.filter(({ status }) => status === "failed").slice(0, MOST_NAMED);
  // Go also reports the parent of a failed subtest as failed; only the subtest is named.
  const leaves = failing.filter((test) => !failing.some(({ name }) => name.startsWith(`${test.name}/`)));
  const owned = leaves.map((test) => ({ test, testFile: ownerOf(test, testFiles) }));
  const changes: TestChange[] = owned.flatMap(({ test, testFile }) =>
    testFile?.role === "test" ? { file: testFile.path, test: test.name, ...kindOf(test, runs) } : [],
  );

  // A runner that stops at its first failure says nothing of the files that it never reached.
  const accounted =
    changes.length > 0 &&
    changes.length >= report.failed - (failing.length - leaves.length) &&
    !report.broken &&
    (report.ran ?? 0) >= (runs.base.report.ran ?? 0);
  const named = new Set(changes.map(({ file }) => file));
  const unnamed = testFiles.filter(({ path }) => !named.has(path));
  const suspects = unnamed.filter(({ role, before }) => role === "config" || (before && !accounted));
  const strays = owned.filter(({ testFile }) => testFile?.role !== "test").map(({ test }) => test.name);
  const what = strays.length > 0 ? `: ${clip(someOf(strays, 3), 200)}` : "";
  for (const { path, role, before } of suspects.length + changes.length > 0 ? suspects : unnamed) {
    const detail = `\`${result.command}\` fails ${before ? "with this file as it was" : "without this file"}${what}`;
    changes.push({ file: path, kind: role === "config" ? "config" : "edited", detail });
  }
  // Some failure belongs to no named test. Without this entry, a reviewer could accept it with the re-pinned ones.
  const [first] = changes;
  if (first && !accounted && changes.every(({ kind }) => kind === "re-pinned"))
    changes.push({
      file: first.file,
      kind: "edited",
      detail: `\`${result.command}\` fails in other ways too with this file as it was${what}`,
    });
  return changes;
}

/** The changed file that declares a test. Runners add suites before a name and parameters after it. */
function ownerOf({ name, file }: Pick<TestResult, "name" | "file">, testFiles: readonly ChangedTestFile[]) {
  if (file) return testFiles.find(({ path }) => path === file || path.endsWith(`/${file}`));
  return (
    testFiles.find(({ tests }) => tests.includes(name)) ??
    testFiles.find(({ tests }) => tests.some((declared) => isNamed(name, declared)))
  );
}

function isNamed(reported: string, declared: string): boolean {
  const bare = reported.replace(/(?<=^[\w:.]+)[[(/].*/, "");
  return [reported, bare].some(
    (name) => name === declared || ["::", ".", " > ", " › "].some((joint) => name.endsWith(joint + declared)),
  );
}

/** Whether the added and edited tests fail on the base's source; null when that cannot be told. */
export function failOnBase(newTests: readonly CheckRun[], base: readonly CheckRun[]): boolean | null {
  const verdicts = newTests.map((run, index) => {
    const before = base[index];
    if (passed(run)) return false;
    if (!before || run.result.status !== "failed") return null;
    if (passed(before) || (run.report.broken && !before.report.broken)) return true;
    const known = keysOf(before.report, "failed");
    if ([...keysOf(run.report, "failed")].some((key) => !known.has(key))) return true;
    return (run.report.ran ?? 0) > (before.report.ran ?? 0) ? run.report.failed > before.report.failed : null;
  });
  return verdicts.includes(true) || (verdicts.includes(null) || verdicts.length === 0 ? null : false);
}

function kindOf(test: TestResult, { base, work, newTests }: Pairings): Pick<TestChange, "kind" | "detail"> {
  const key = keyOf(test);
  if (outcome(work, key) === undefined) {
    // pytest names a case after its values, so a new expected value renames it.
    return casesOf(test, work) >= (casesOf(test, base) || Number.POSITIVE_INFINITY)
      ? { kind: "edited", detail: "fails with its old parameters; as many cases run with the new ones" }
      : { kind: "gone", detail: "fails as it was written, and no longer runs" };
  }
  const onBase = newTests && outcome(newTests, key);
  if (onBase === "passed")
    return {
      kind: "loosened",
      detail: "fails as it was written; its new version passes without the change too",
    };
  if (onBase === "failed" && outcome(base, key) === "passed")
    return {
      kind: "re-pinned",
      detail: "passed before the change and fails after it; its new version expects the new behaviour",
    };
  return { kind: "edited", detail: "still fails as it was written" };
}

/** How many cases of a test such as `test_range[0-5]` ran; 0 for a test without parameters. */
function casesOf(test: TestResult, { report }: CheckRun): number {
  const stem = /^[\w:.]+\[/.exec(test.name)?.[0];
  const prefix = stem && keyOf({ ...test, name: stem });
  return [...keysOf(report, "passed", "failed")].filter((key) => prefix && key.startsWith(prefix)).length;
}

function outcome({ report }: CheckRun, key: string): "passed" | "failed" | undefined {
  if (keysOf(report, "failed").has(key)) return "failed";
  const named = keysOf(report, "passed");
  // Some runners name only failures.
  return named.has(key) || (named.size === 0 && report.ran && !report.broken) ? "passed" : undefined;
}

/** Joins what reading and running the tests showed. Each change gets a file, and none repeats an earlier one. */
export function collectTestChanges({ inspection, examined, changes }: CheckedCommit): TestChange[] {
  const { testFiles } = inspection;
  const all = [...inspection.testChanges, ...(examined?.testChanges ?? []), ...inspection.loosened];
  const kept: TestChange[] = [];
  for (const change of all) {
    const { test } = change;
    const owner = test === undefined ? undefined : ownerOf({ name: test, file: change.file }, testFiles);
    const known = owner?.path ?? change.file;
    if (!known && test === undefined && kept.some(({ kind }) => kind !== "re-pinned")) continue;
    const file = known || (testFiles.find(({ before }) => before) ?? testFiles[0] ?? changes[0])?.path || ".";
    const repeats = (other: TestChange) =>
      other.file === file &&
      (test === undefined
        ? other.kind === change.kind || other.kind === "gone"
        : other.test === undefined
          ? change.kind === "gone"
          : isNamed(test, other.test));
    if (!kept.some(repeats)) kept.push({ ...change, file });
  }
  return kept;
}
