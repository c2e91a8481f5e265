import type { Baseline } from "../../baseline.js";
import type { Change } from "../../changes.js";
import type { CheckTree } from "../../check-tree.js";
import { dependencyFolder, isBuiltInTest } from "../../file-patterns.js";
import type { NeedsFinder } from "../../needs/finder.js";
import { type CheckRunner, failedInstall, passed } from "../../runner.js";
import type { VerifierOptions } from "../../verifier.js";
import { inspect } from "../test-changes/inspect.js";
import { examine } from "./examine.js";

/** What a commit is verified with. None of it comes from the work, which could otherwise weaken it. */
export interface VerifierContext extends Omit<VerifierOptions, "tree"> {
  tree: CheckTree;
  runner: CheckRunner;
  baseline: Baseline;
  needs: NeedsFinder;
}

export type CheckedCommit = Awaited<ReturnType<typeof runChecks>>;

/** Runs the checks on a commit, and examines a pass. `everything` is what the commit changes. */
export async function runChecks(context: VerifierContext, commit: string, everything: readonly Change[]) {
  const { checks, runner, tree } = context;
  // Checked out, these would overwrite the installed test runner for every later run.
  const installed = new Set(everything.filter(isInstalledFile));
  const changes = everything.filter((change) => !installed.has(change));
  const work = await tree.variant(
    commit,
    [...installed].map(({ path, before }) => ({ path, to: before })),
  );
  await tree.checkout(work);
  const inspection = await inspect(context, changes);
  for (const file of new Set([...installed].map(({ path }) => dependencyFolder(path) ?? path)))
    inspection.testChanges.push({
      file,
      kind: "config",
      detail: "commits installed files, which the checks ran without",
    });

  const runs = await runner
    .run(work, checks, { watch: true })
    .catch((error) => failedInstall(error, checks, tree.path));
  const examined =
    runs.length > 0 && runs.every(passed) ? await examine(context, work, inspection, runs) : undefined;
  await context.needs.refuseUnmet(runs);
  return { work, changes, inspection, runs, examined };
}

function isInstalledFile({ path }: Change): boolean {
  const folder = dependencyFolder(path);
  return folder !== undefined && !isBuiltInTest(folder);
}
