import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { sumUsd } from "../../claude/prices.js";
import type { Outcome } from "../../evidence/outcome.js";
import { succeeded } from "../../evidence/outcome.js";
import { AnswerCache } from "../../platform/answer-cache.js";
import type { Repository } from "../../platform/repository.js";
import { type BranchStatus, branchStatusOf, branchStatusSchema } from "../../sandbox/branch-status.js";
import { type Branches, readBranches } from "../../sandbox/branches.js";
import { identityOf, loadSandboxes, type Sandbox, userSide } from "../../sandbox/record.js";
import { uncommittedIn } from "../../sandbox/uncommitted.js";
import type { Condition } from "../../sandbox/worktrees.js";
import { conditionOf } from "../../sandbox/worktrees.js";
import { asExpected } from "../../text/errors.js";
import { isSandboxLive } from "./locks.js";
import { decidingRun, type IndexedRun, indexRuns, runsOfSandbox } from "./run-index.js";

export type SandboxSummary = Awaited<ReturnType<typeof summariseSandbox>>;

/** Every sandbox, newest first. One that git cannot read is reported and hides no other. */
export async function listSandboxes(opened: Repository) {
  const repository = userSide(opened);
  // git lists the branches while the records are read.
  const [branches, { sandboxes, problems }, { runs, problems: runProblems }] = await Promise.all([
    readBranches(repository),
    loadSandboxes(repository),
    indexRuns(repository),
  ]);
  const cache = new AnswerCache(repository, "standings", branchStatusSchema);
  const found = await pLimit(availableParallelism() * 2).map(sandboxes, (sandbox) =>
    summariseSandbox(repository, sandbox, branches, runs, cache),
  );
  cache.save();
  const unreadable = found.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : []));
  return { sandboxes: found, runs, problems: [...problems, ...runProblems, ...unreadable] };
}

/** This is the JSON that scripts read: add to it, but change nothing. */
export async function summariseSandbox(
  repository: Repository,
  sandbox: Sandbox,
  branches: Branches,
  everyRun: readonly IndexedRun[],
  cache?: AnswerCache<BranchStatus>,
) {
  const runs = runsOfSandbox(sandbox, everyRun);
  const last = decidingRun(runs);
  let problem = null as string | null;
  const report = (error: unknown) => {
    problem = asExpected(error).message;
    return undefined;
  };
  const [status, found] = await Promise.all([
    branchStatusOf(repository, branches, sandbox, cache).catch(report),
    conditionOf(sandbox) === "present" ? uncommittedIn(sandbox.worktree).catch(report) : undefined,
  ]);
  const uncommitted = found ? [...found.files, ...found.repositories] : [];
  const costs = {
    ...sandbox.archivedRuns,
    ...Object.fromEntries(runs.map(({ id, costUsd }) => [id, costUsd])),
  };
  const state = isSandboxLive(repository, sandbox, everyRun)
    ? ("running" as const)
    : stateOf(sandbox, last, status?.tip);
  return {
    ...identityOf(sandbox),
    state: problem ? ("broken" as const) : state,
    commit: status?.tip ?? null,
    dirty: uncommitted.length > 0,
    uncommitted,
    ahead: status?.ahead ?? 0,
    behind: status?.behind ?? 0,
    /** What `ahead` and `behind` count from. */
    against: status?.against ?? sandbox.base.ref,
    merged: status?.mergedInto !== undefined,
    mergedInto: status?.mergedInto ?? null,
    createdAt: sandbox.createdAt,
    costUsd: sumUsd(Object.values(costs)),
    runs: runs.map(({ id }) => id),
    task: last?.title ?? null,
    problem,
  };
}

type State = Outcome | "idle" | "changed" | Exclude<Condition, "present">;

function stateOf(sandbox: Sandbox, last: IndexedRun | undefined, tip: string | undefined): State {
  const condition = conditionOf(sandbox);
  if (condition !== "present") return condition;
  if (!last) return "idle";
  // A commit after a verified run makes the sandbox `changed`: the verdict was about the earlier one.
  return succeeded(last.outcome) && last.head !== tip ? "changed" : (last.outcome ?? "paused");
}
