import pLimit from "p-limit";
import { containsCommit } from "../../platform/commits.js";
import type { Repository } from "../../platform/repository.js";
import { type Receipt, type RunSummary, receiptOf, summaryOf } from "../../runs/receipt.js";
import type { Run } from "../../runs/schema.js";
import { type Branches, readBranches, wasRevertedIn, wasRewrittenInto } from "../../sandbox/branches.js";
import { lastRemoval } from "../../sandbox/record.js";

const GIT_CALLS_AT_ONCE = 8;

/**
 * Receipts as they stand now. "verified" is about one commit: it lapses when the branch leaves that commit, or
 * is deleted without its work having been merged.
 */
export function currentReceipts(repository: Repository, runs: readonly Run[]): Promise<Receipt[]> {
  return asOfNow(repository, runs, receiptOf);
}

/** As `currentReceipts`, and quicker. */
export function currentSummaries(repository: Repository, runs: readonly Run[]): Promise<RunSummary[]> {
  return asOfNow(repository, runs, summaryOf);
}

function asOfNow<T extends RunSummary>(
  repository: Repository,
  runs: readonly Run[],
  describe: (repository: Repository, run: Run) => T,
): Promise<T[]> {
  let branches: Promise<Branches> | undefined;
  return pLimit(GIT_CALLS_AT_ONCE).map(runs, async (run) => {
    const receipt = describe(repository, run);
    if (receipt.outcome !== "verified") return receipt;
    branches ??= readBranches(repository);
    const tip = (await branches).get(run.sandbox.branch)?.commit;
    if (tip === run.head || (!tip && (await isMerged(repository, await branches, run)))) return receipt;
    const was = `${run.head.slice(0, 7)} was verified, but`;
    const lapse = tip
      ? {
          code: "branch-moved" as const,
          reason: `${was} the branch has since moved to ${tip.slice(0, 7)}.`,
          next: `cst compose resume ${run.id}`,
        }
      : {
          code: "branch-gone" as const,
          reason: `${was} its branch is gone and ${run.base.ref} does not have the work.`,
          next: `git branch ${run.sandbox.branch} ${run.head.slice(0, 12)}`,
        };
    return { ...receipt, outcome: "done" as const, ...lapse };
  });
}

/** What has become of a run's work in `commit`. It is merged as it was committed, or by a squash or a rebase. */
export async function workIn(
  { root }: Repository,
  commit: string,
  { head, base }: Run,
): Promise<"merged" | "reverted" | "absent"> {
  const landed =
    (await containsCommit(root, commit, head)) || (await wasRewrittenInto(root, head, commit, [base.commit]));
  if (!landed) return "absent";
  return (await wasRevertedIn(root, base.commit, head, commit)) ? "reverted" : "merged";
}

async function isMerged(repository: Repository, branches: Branches, run: Run): Promise<boolean> {
  const base = branches.get(run.base.ref);
  const current = [...branches.values()].find((branch) => branch.current);
  const names = [
    lastRemoval(repository, run.sandbox.name)?.mergedInto,
    base?.name,
    base?.upstream,
    current?.name,
  ];
  for (const commit of new Set(names.flatMap((name) => branches.get(name ?? "")?.commit ?? [])))
    if ((await workIn(repository, commit, run)) === "merged") return true;
  return false;
}
