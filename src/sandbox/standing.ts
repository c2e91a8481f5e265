import * as z from "zod";
import type { AnswerCache } from "../platform/answer-cache.js";
import type { Repository } from "../platform/repository.js";
import { aheadBehind, type Branches, destinations, wasRewrittenInto } from "./branches.js";
import { newestOf } from "./history.js";
import { workFor } from "./own-work.js";
import type { Sandbox } from "./record.js";

export const standingSchema = z.object({
  tip: z.string().optional(),
  /** What `ahead` and `behind` count from. */
  against: z.string(),
  ahead: z.number(),
  behind: z.number(),
  /** Set when the branch has commits and a destination has them all. */
  mergedInto: z.string().optional(),
});
export type Standing = z.infer<typeof standingSchema>;

/** Where a sandbox's branch stands. Only its own commits count as ahead, or have to be merged. */
export async function standingOf(
  repository: Repository,
  branches: Branches,
  sandbox: Sandbox,
  memo?: AnswerCache<Standing>,
): Promise<Standing> {
  const tip = branches.get(sandbox.branch)?.commit;
  const bases = destinations(branches, sandbox).flatMap(({ name, commit }) => [name, commit]);
  const key = [sandbox.branch, tip, sandbox.base.commit, ...bases].join(" ");
  const standing = memo?.recall(key) ?? (await compare(repository, branches, sandbox, tip));
  return memo?.keep(key, standing) ?? standing;
}

async function compare(
  repository: Repository,
  branches: Branches,
  sandbox: Sandbox,
  tip: string | undefined,
): Promise<Standing> {
  const { root } = repository;
  const bases = destinations(branches, sandbox);
  const against = bases[0] ?? { name: sandbox.base.commit.slice(0, 7), commit: sandbox.base.commit };
  const counts = tip ? await aheadBehind(root, tip, against.commit) : { ahead: 0, behind: 0 };
  const standing = { tip, against: against.name, ...counts };
  if (!tip || tip === sandbox.base.commit) return { ...standing, ahead: 0 };
  for (const base of bases) {
    const { ahead, behind } = base === against ? counts : await aheadBehind(root, tip, base.commit);
    if (ahead === 0) return { ...standing, mergedInto: base.name };
    const { own, inherited } = await workFor(repository, branches, sandbox, tip, base);
    if (base === against) standing.ahead = own.length;
    if (behind > 0 && (await wasRewrittenInto(root, tip, base.commit, newestOf(inherited))))
      return { ...standing, mergedInto: base.name };
  }
  return standing;
}
