import { containsCommit, looseCommit } from "../../platform/commits.js";
import { git, resolveCommit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { halt } from "../../runs/halt.js";
import { type Base, resolveBase } from "../../sandbox/base.js";
import { mergeTrees, wasRewrittenInto } from "../../sandbox/branches.js";
import { someOf } from "../../text/text.js";
import { JOIN_TRAILER } from "../publish/target.js";
import type { TaskReceipt } from "./receipt.js";

export interface Need {
  receipt: TaskReceipt;
  mergedAt?: string;
}

/**
 * Where a task starts: at the result of what it needs, or at a merge of several. `target` is the branch
 * that the batch's pull requests go to, if it opens any; a task with one need then stacks on that one's.
 */
export async function baseAfter(repository: Repository, base: Base, needs: Need[], target?: string) {
  if (needs.length === 0) return base;
  const { root } = repository;
  const results = await Promise.all(needs.map((need) => resultOf(repository, base, need)));
  const [first = "", ...rest] = (await git(root, ["merge-base", "--independent", ...results])).split("\n");
  const names = needs.map(({ receipt }) => receipt.name);
  let commit = first;
  for (const other of rest) {
    const { tree, clean, conflicts } = await mergeTrees(root, commit, other);
    if (!clean) {
      const reason = `The results of ${someOf(names)} conflict in ${someOf(conflicts)}.`;
      throw halt("blocked", "needs-conflict", reason, {
        hint: "Merge them into your branch with cst sandbox merge, or let one of them need the other. Then run the batch again.",
      });
    }
    const message = `Merge the tasks that the next one needs\n\n${JOIN_TRAILER} ${names.join(", ")}`;
    commit = await looseCommit(root, tree, [commit, other], message);
  }
  const below = needs.find(({ receipt }) => receipt.pullRequest?.commit === commit && commit !== base.commit);
  const ref = target === undefined ? base.ref : (below?.receipt.pullRequest?.branch ?? target);
  return { ...(await resolveBase(repository, commit)), ref };
}

/** The commit that holds a finished task's work. Once that has been merged, it is where it went. */
async function resultOf(repository: Repository, base: Base, { receipt, mergedAt }: Need): Promise<string> {
  if (mergedAt) return mergedAt;
  const { root } = repository;
  const own = await resolveCommit(root, receipt.commit ?? receipt.base ?? base.commit);
  if (!own)
    throw halt("blocked", "needs-missing", `The work of ${receipt.name} is no longer in this repository.`, {
      hint: `Take ${receipt.name} out of "needs", or reword it to have it done again.`,
    });
  const isInBase =
    (await containsCommit(root, base.commit, own)) || (await wasRewrittenInto(root, own, base.commit));
  return isInBase ? base.commit : own;
}
