import * as z from "zod";
import type { AnswerCache } from "../platform/answer-cache.js";
import type { Repository } from "../platform/repository.js";
import { aheadBehind, type Branches, destinations, holdsChanges, wasRewrittenInto } from "./branches.js";
import { newestOf } from "./history.js";
import { ownWorkFor } from "./own-work.js";
import type { Sandbox } from "./record.js";

export const branchStatusSchema = z.object({
  tip: z.string().optional(),
  /** What `ahead` and `behind` count from. */
  against: z.string(),
  ahead: z.number(),
  behind: z.number(),
  /** Set when the branch has commits and a destination has them all. */
  mergedInto: z.string().optional(),
});
export type BranchStatus = z.infer<typeof branchStatusSchema>;

/** How far a sandbox's branch is ahead and behind, and whether it is merged. Inherited commits do not count. */
export async function branchStatusOf(
  repository: Repository,
  branches: Branches,
  sandbox: Sandbox,
  cache?: AnswerCache<BranchStatus>,
): Promise<BranchStatus> {
  const tip = branches.get(sandbox.branch)?.commit;
  const bases = destinations(branches, sandbox).flatMap(({ name, commit }) => [name, commit]);
  const key = [sandbox.branch, tip, sandbox.base.commit, ...bases].join(" ");
  const status = cache?.recall(key) ?? (await compare(repository, branches, sandbox, tip));
  return cache?.keep(key, status) ?? status;
}

async function compare(
  repository: Repository,
  branches: Branches,
  sandbox: Sandbox,
  tip: string | undefined,
): Promise<BranchStatus> {
  const { root } = repository;
  const bases = destinations(branches, sandbox);
  const against = bases[0] ?? { name: sandbox.base.commit.slice(0, 7), commit: sandbox.base.commit };
  const counts = tip ? await aheadBehind(root, tip, against.commit) : { ahead: 0, behind: 0 };
  const status = { tip, against: against.name, ...counts };
  if (!tip || tip === sandbox.base.commit) return { ...status, ahead: 0 };
  for (const base of bases) {
    const { ahead, behind } = base === against ? counts : await aheadBehind(root, tip, base.commit);
    if (ahead === 0) return { ...status, mergedInto: base.name };
    const { own, inherited } = await ownWorkFor(repository, branches, sandbox, tip, base);
    if (base === against) status.ahead = own.length;
    // All that is left may be a merge of commits that the base has dropped since.
    const onlyMerges =
      inherited.length > 0 && own.length > 0 && own.every(({ parents }) => parents.length > 1);
    if (onlyMerges && (await holdsChanges(root, base, tip, newestOf(inherited))))
      return { ...status, mergedInto: base.name };
    if (behind > 0 && (await wasRewrittenInto(root, tip, base.commit, newestOf(inherited))))
      return { ...status, mergedInto: base.name };
  }
  return status;
}
