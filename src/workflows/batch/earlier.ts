import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { succeeded } from "../../evidence/outcome.js";
import { listFolder } from "../../platform/folders.js";
import type { Repository } from "../../platform/repository.js";
import { readState } from "../../platform/state.js";
import { type Receipt, receiptOf } from "../../runs/receipt.js";
import { costOf, type Run, runSchema } from "../../runs/schema.js";
import type { Base } from "../../sandbox/base.js";
import { type Branches, localBase, readBranches } from "../../sandbox/branches.js";
import { loadSandbox } from "../../sandbox/record.js";
import { CstError, orFailure } from "../../text/errors.js";
import { workIn } from "../sandboxes/current-receipts.js";

/** Where a task stood before this command. */
export interface EarlierRun {
  receipt: Receipt;
  /** Whether its run and its sandbox are still there. */
  resumable: boolean;
  /** The commit that has its work, where the run's own is no longer on a branch. */
  mergedAt?: string;
}

interface Found {
  run: Run;
  archived: boolean;
}

/** The repository as it is now, in which an earlier run's work may have been merged, moved or deleted. */
interface Today {
  repository: Repository;
  base: Base;
  branches: Branches;
}

/**
 * Finds each task's latest run, archived or not, whose work is still there. A run carries its task's key from
 * before its first call, so the batch needs no record of its own, which a kill could leave out of date.
 */
export async function findEarlierRuns(repository: Repository, keys: string[], base: Base) {
  const found = new Map(keys.map((key): [string, Found[]] => [key, []]));
  const problems: string[] = [];
  for (const archived of [true, false]) {
    const folder = join(repository.stateDir, archived ? "archive/runs" : "runs");
    for (const id of listFolder(folder)) {
      const run = orFailure(() => readState(join(folder, id, "run.json"), runSchema));
      if (run instanceof CstError) problems.push(run.message);
      else if (run?.batchTask) found.get(run.batchTask)?.push({ run, archived });
    }
  }
  const today = { repository, base, branches: await readBranches(repository) };
  const earlier = new Map<string, EarlierRun>();
  await pLimit(availableParallelism()).map(found, async ([key, candidates]) => {
    for (const candidate of candidates.sort(bestFirst)) {
      const usable = await asEarlierRun(today, candidate);
      if (!usable) continue;
      earlier.set(key, usable);
      break;
    }
  });
  const spentOn = (some: string[]) => some.reduce((total, key) => total + spentBy(found.get(key) ?? []), 0);
  return { earlier, problems, spentOn };
}

/** A run that came back from another machine may be here twice. Its start time shows that, so it counts once. */
function spentBy(found: Found[]): number {
  const costs = new Map<string, number>();
  for (const { run } of found)
    costs.set(run.createdAt, Math.max(costs.get(run.createdAt) ?? 0, costOf(run.calls)));
  return [...costs.values()].reduce((total, cost) => total + cost, 0);
}

function bestFirst({ run: a }: Found, { run: b }: Found): number {
  const lead = Number(succeeded(b.ending?.outcome)) - Number(succeeded(a.ending?.outcome));
  return lead || b.updatedAt.localeCompare(a.updatedAt);
}

/** Undefined when the run's work was reverted, or is neither in the base nor on its branch: the task then starts afresh. */
async function asEarlierRun(today: Today, { run, archived }: Found): Promise<EarlierRun | undefined> {
  const { repository, branches } = today;
  const receipt = receiptOf(repository, run);
  const finished = succeeded(receipt.outcome);
  const tip = branches.get(receipt.branch)?.commit;
  const resumable = !archived && loadSandbox(repository, run.sandbox.name) !== undefined;
  // A run that was killed early has no branch yet.
  if (resumable && !finished) return { receipt, resumable };
  const merged = receipt.commit === null ? undefined : await mergedInto(today, run);
  // Its branch is of no use then: merging it again would bring nothing.
  if (merged?.reverted) return undefined;
  if (resumable && tip === run.head) return { receipt, resumable };

  const atRest = { receipt: { ...receipt, next: "" }, resumable: false };
  if (finished && (tip === run.head || receipt.commit === null)) return atRest;
  if (merged && finished) return { ...atRest, mergedAt: merged.commit };
  if (merged) {
    const reason = `You merged the unfinished work into ${merged.ref}.`;
    const done = { outcome: "done", code: "merged", reason, hint: null } as const;
    return { ...atRest, receipt: { ...atRest.receipt, ...done }, mergedAt: merged.commit };
  }
  if (!finished) return undefined;
  if (resumable && tip) {
    const reason = `The branch has moved from ${run.head.slice(0, 7)} to ${tip.slice(0, 7)}, which is yet to be judged.`;
    const next = `cst compose resume ${run.id}`;
    return { receipt: { ...receipt, outcome: "paused", code: "branch-moved", reason, next }, resumable };
  }
  if (run.pullRequest?.commit !== run.head) return undefined;
  // Doing it again would pay for work that may well be waiting for its review.
  const reason = `The work is no longer on a branch here; it was published as ${run.pullRequest.url}.`;
  return { ...atRest, receipt: { ...atRest.receipt, outcome: "done", code: "published", reason } };
}

/** The base, if it took in the run's work. Work for a remote base is merged into the local branch of that name. */
async function mergedInto({ repository, base, branches }: Today, run: Run) {
  const local = localBase(branches, { base });
  const places =
    local && local.commit !== base.commit ? [base, { ref: local.name, commit: local.commit }] : [base];
  for (const place of places.filter(({ commit }) => commit !== run.base.commit)) {
    const work = await workIn(repository, place.commit, run);
    if (work !== "absent") return { ...place, reverted: work === "reverted" };
  }
  return undefined;
}
