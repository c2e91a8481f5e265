import { gitList, resolveCommit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { type Branches, destinations, startOf } from "../../sandbox/branches.js";
import { newestOf } from "../../sandbox/history.js";
import { ownWorkFor } from "../../sandbox/own-work.js";
import type { Sandbox } from "../../sandbox/record.js";
import { treeToShow } from "../../sandbox/uncommitted.js";
import { conditionOf, usableWorktree } from "../../sandbox/worktrees.js";

/**
 * The two ends of a sandbox's work: where it left its base, so that what it merged from there does not
 * count, and its files as they stand, new ones included.
 */
export async function workSpan(repository: Repository, sandbox: Sandbox, branches: Branches) {
  const { root } = repository;
  const tip = branches.get(sandbox.branch)?.commit;
  const worktree = tip && conditionOf(sandbox) === "missing" ? undefined : usableWorktree(sandbox);
  const head = (worktree && (await resolveCommit(worktree, "HEAD"))) ?? tip ?? sandbox.base.commit;
  const bases = destinations(branches, sandbox);
  const inherited = bases[0]
    ? (await ownWorkFor(repository, branches, sandbox, head, bases[0])).inherited
    : [];
  const builtOn = [sandbox.base.commit, ...bases.map(({ commit }) => commit), ...newestOf(inherited)];
  const from = (await startOf(root, head, builtOn)) ?? sandbox.base.commit;
  const { files: to, largeFiles } = worktree ? await treeToShow(worktree) : { files: head, largeFiles: [] };
  return { from, head, to, largeFiles };
}

/** Lines added and deleted in each file; null for a binary one. */
export async function lineCounts(
  root: string,
  { from, to }: Record<"from" | "to", string>,
  paths: string[] = [],
) {
  const entries = await gitList(root, ["diff", "--numstat", "--no-renames", "-z", from, to, "--", ...paths]);
  const count = (text: string | undefined) => (text === "-" ? null : Number(text));
  return entries.map((entry) => {
    const [insertions, deletions, ...path] = entry.split("\t");
    return { path: path.join("\t"), insertions: count(insertions), deletions: count(deletions) };
  });
}
