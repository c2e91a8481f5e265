import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { LargeFile } from "../../evidence/gates/large-files.js";
import type { LeftOut } from "../../evidence/gates/left-out.js";
import { deadEndOf } from "../../evidence/verdict.js";
import { Halt } from "../../runs/halt.js";
import { asPlain } from "../../runs/schema.js";
import { uncommittedLargeFiles } from "../../sandbox/commit.js";
import { handMade } from "../../sandbox/generated.js";
import { addedLargeFiles, largeFilesError } from "../../sandbox/large-files.js";
import { leftOutOf } from "../../sandbox/left-out.js";
import { describeFiles } from "../../sandbox/rescue.js";
import { uncommittedIn } from "../../sandbox/uncommitted.js";
import type { ActiveRun } from "../active-run.js";
import { noteAgentsBuilds, unnamedOutput } from "./builds.js";

/**
 * Looks for edits in the sandbox that its commit does not hold, and records them for the receipt. Gives the very
 * large files that cst did not commit, and the ignored paths.
 */
export async function findLeftOut(run: ActiveRun): Promise<{ large: LargeFile[]; others: string[] }> {
  const { state, repository, plan } = run;
  await noteAgentsBuilds(run);
  const { worktree, name } = state.sandbox;
  const since = Date.parse(state.calls[0]?.startedAt ?? state.createdAt);
  const status = uncommittedIn(worktree);
  const found = await leftOutOf(worktree, { since, checkout: repository.root }, status);
  // A project's set-up may patch a submodule or clone a tool, and does the same where the checks run.
  const isFromSetUp = ({ file }: LeftOut) =>
    name === state.id &&
    (lstatSync(join(worktree, file), { throwIfNoEntry: false })?.ctimeMs ?? since) < since;
  const ignored = found.filter(({ why }) => why === "ignored").map(({ file }) => file);
  const output = new Set(await unnamedOutput(run, ignored));
  const leftOut = found.filter((each) => !isFromSetUp(each) && !output.has(each.file));
  run.stage({ type: "updated", fields: { leftOut } });
  const { files, others } = await status;
  // Most often the commit has left nothing, and git need not be asked again.
  const large = files.length > 0 ? await uncommittedLargeFiles(worktree, plan.config.allowLargeFiles) : [];
  return { large, others };
}

/** As `findLeftOut`. Gives all the very large files of the work, those in the branch's commits too. */
export async function findLeftOutAndLarge(run: ActiveRun): Promise<LargeFile[]> {
  const { state, plan, repository } = run;
  const [{ large }, committed] = await Promise.all([
    findLeftOut(run),
    addedLargeFiles(repository.root, state.base.commit, state.head, plan.config.allowLargeFiles),
  ]);
  return [...large, ...committed];
}

/** Before a run is published or ends: takes in what changed during the checks or the review, and refuses what no commit holds. */
export async function takeInLateChanges(run: ActiveRun): Promise<void> {
  await run.commit();
  const { large, others } = await findLeftOut(run);
  nameOtherIgnored(run, others);
  refuseLeftOut(run);
  if (large.length > 0) throw largeFilesError(large);
}

/** Data and fixtures are not worth a developer's turn, but the user must hear that the branch lacks them. */
function nameOtherIgnored(run: ActiveRun, others: string[]): void {
  const { sandbox, leftOut = [], inPlace } = run.state;
  if (inPlace) return;
  const named = new Set(leftOut.map(({ file }) => file));
  const files = handMade(sandbox.worktree, others, run.repository.root).filter((file) => !named.has(file));
  if (files.length > 0)
    run.emit("warn", `Not committed, being ignored or in a tool's folder: ${describeFiles(files)}`);
}

/** Ends the run while there are edits that only a person can commit. */
export function refuseLeftOut({ state }: ActiveRun): void {
  const deadEnd = deadEndOf({ leftOut: asPlain(state.leftOut) }, state.sandbox.worktree);
  if (deadEnd) throw new Halt({ outcome: "blocked", ...deadEnd });
}
