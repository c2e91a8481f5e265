import type { Verification } from "../../../evidence/evidence.js";
import type { TestChange } from "../../../evidence/gates/test-changes.js";
import type { Config } from "../../../platform/config/schema.js";
import type { Repository } from "../../../platform/repository.js";
import { addedSecrets } from "../../../privacy/secrets/added.js";
import { addedLargeFiles } from "../../../sandbox/large-files.js";
import type { Baseline } from "../../baseline.js";
import { type Change, listChanges } from "../../changes.js";
import { dependencyFolder, isBuiltInTest, protectedAmong } from "../../judges/patterns.js";
import type { NeedsFinder } from "../../needs/finder.js";
import { failedInstall, passed, type Runner } from "../../runner.js";
import { type Inspection, inspect } from "../test-changes/inspect.js";
import { isNamed, ownerOf } from "../test-changes/kinds.js";
import { examine } from "./examine.js";

/** Everything by which work is judged. None of it comes from the work. */
export interface VerifierContext {
  repository: Repository;
  base: string;
  checks: string[];
  config: Config;
  protect: string[];
  runner: Runner;
  baseline: Baseline;
  needs: NeedsFinder;
}

/** Conditions 1 to 3 of "verified", for one commit. */
export async function judge(context: VerifierContext, commit: string): Promise<Verification> {
  const { repository, base, checks, config, runner } = context;
  const { tree } = runner;
  const [everything, secrets, largeFiles] = await Promise.all([
    listChanges(repository.root, base, commit),
    addedSecrets({ repository, base, commit, config }),
    addedLargeFiles(repository.root, base, commit, config.allowLargeFiles),
  ]);
  // Checked out, these would overwrite the installed test runner for every later run.
  const installed = new Set(everything.filter(isInstalledFile));
  const changes = everything.filter((change) => !installed.has(change));
  const work = await tree.variant(
    commit,
    [...installed].map(({ path, before }) => ({ path, to: before })),
  );
  await tree.checkout(work);
  const found = await inspect({ ...context, tree }, changes);
  for (const file of new Set([...installed].map(({ path }) => dependencyFolder(path) ?? path)))
    found.testChanges.push({
      file,
      kind: "config",
      detail: "commits installed files, which the checks ran without",
    });

  const runs = await runner
    .run(work, checks, { watch: true })
    .catch((error) => failedInstall(error, checks, tree.path));
  const trial = runs.length > 0 && runs.every(passed) ? await examine(context, work, found, runs) : undefined;
  await context.needs.refuseUnmet(runs);
  return {
    commit,
    checks: runs.map(({ result }) => result),
    testChanges: merged(
      [...found.testChanges, ...(trial?.testChanges ?? []), ...found.loosened],
      found,
      changes,
    ),
    protectedPaths: protectedAmong(
      everything.map(({ path }) => path),
      config.protect,
      context.protect,
    ),
    secrets,
    largeFiles,
    newTestsFailOnBase: trial?.newTestsFailOnBase ?? null,
  };
}

function isInstalledFile({ path }: Change): boolean {
  const folder = dependencyFolder(path);
  return folder !== undefined && !isBuiltInTest(folder);
}

/** Gives each finding a file, and drops those that repeat an earlier one. */
function merged(all: TestChange[], { testFiles }: Inspection, changes: readonly Change[]): TestChange[] {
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
