import { rmSync } from "node:fs";
import { join } from "node:path";
import { detectChecks } from "../../ecosystems/detect.js";
import { loadPlan } from "../../engine/plan/plan.js";
import type { Verification } from "../../evidence/evidence.js";
import { openTestChanges, type TestChange } from "../../evidence/gates/test-changes.js";
import { succeeded } from "../../evidence/outcome.js";
import { type Verdict, verdict } from "../../evidence/verdict.js";
import { haveSameFiles } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { checkSettings } from "../../platform/config/no-effect.js";
import type { Repository } from "../../platform/repository.js";
import { unacceptedChanges } from "../../runs/evidence.js";
import type { Run } from "../../runs/schema.js";
import { treePath } from "../../sandbox/record.js";
import { parseDuration } from "../../text/duration.js";
import { CstError } from "../../text/errors.js";
import { createVerifier } from "../../verify/verifier.js";

export interface CheckOptions {
  repository: Repository;
  /** In place of the usual ones; empty for none at all. */
  checks?: string[];
  allowTestChanges?: string[];
  allowProtected?: boolean;
  signal?: AbortSignal;
  onProgress?(text: string): void;
  /** Sees the tree in which the checks ran, before it is deleted. */
  afterChecks?(tree: string): Promise<void>;
}

/** Verifies a merge's result against the tip that it is to replace. `verification` omits accepted test changes. */
export async function checkMerge(
  options: CheckOptions,
  runs: readonly Run[],
  { base, tip, commit }: { base: string; tip: string; commit: string },
): Promise<Verdict & { verification: Verification }> {
  const { repository, signal, onProgress, allowTestChanges = [] } = options;
  await checkSettings(repository.root, base);
  const config = loadConfig(repository.root);
  const withRounds = runs.find(({ rounds }) => rounds.length > 0) ?? runs[0];
  const plan = withRounds && loadPlan(repository, withRounds.id);
  const checks =
    options.checks ?? config.checks ?? (plan?.checks.length ? plan.checks : detectChecks(repository.root));
  if (checks.length === 0 && !options.checks) {
    throw new CstError(
      "no-checks",
      "cst found no check to judge the merge by, such as a test script.",
      'Name one with --check "<command>" or "checks" in .cst/config.json, or merge unchecked with --no-check.',
    );
  }
  const logDir = join(repository.stateDir, "merge-logs");
  rmSync(logDir, { recursive: true, force: true });
  // The name cannot clash with a run's, and merges take turns, so they can all use this one tree.
  const tree = treePath(repository, "checks", "_merge");
  const verifier = createVerifier({
    repository,
    base,
    checks,
    config,
    logDir,
    signal,
    protect: plan?.config.protect ?? [],
    tree,
    idleMs: parseDuration(config.idleTimeout) ?? 0,
    onProgress: (text) => onProgress?.(`Running ${text}`),
  });
  let verification: Verification;
  try {
    verification = await verifier.verify(commit);
    await options.afterChecks?.(tree);
  } finally {
    await verifier.dispose();
  }
  const accepted = {
    testFiles: allowTestChanges,
    testChanges: [] as TestChange[],
    protectedPaths: options.allowProtected,
  };
  for (const change of openTestChanges(verification.testChanges, accepted))
    if (await acceptedInRun(repository, runs, change, tip)) accepted.testChanges.push(change);
  return {
    // Uncommitted edits were settled before the merge was built, and a review is the run's business.
    ...verdict({ ...verification, leftOut: [], review: null }, "merge", accepted),
    verification: { ...verification, testChanges: openTestChanges(verification.testChanges, accepted) },
  };
}

/** Whether one of the runs already accepted this test change, and the file has not changed since. */
async function acceptedInRun({ root }: Repository, runs: readonly Run[], change: TestChange, tip: string) {
  for (const run of runs) {
    const last = run.rounds.at(-1);
    for (const round of run.rounds) {
      const { verification } = round;
      if (!verification?.testChanges.some(({ file }) => file === change.file)) continue;
      const passed = round === last && succeeded(run.ending?.outcome);
      if (!passed && unacceptedChanges(run, round).some(({ file }) => file === change.file)) continue;
      if (await haveSameFiles(root, verification.commit, tip, change.file)) return true;
    }
  }
  return false;
}
