import type { TestChange } from "../../../evidence/gates/test-changes.js";
import type { CheckedCommit } from "../checks/run-checks.js";
import { isNamed, ownerOf } from "./kinds.js";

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
