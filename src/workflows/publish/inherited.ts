import type { Forge } from "../../forges/forge.js";
import { Transfer } from "../../forges/transfer.js";
import { isShallow } from "../../platform/commits.js";
import type { Repository } from "../../platform/repository.js";
import { type Branch, localBase, readBranches } from "../../sandbox/branches.js";
import { describeCommit } from "../../sandbox/history.js";
import { droppedCommits, rebaseCommand, splitOwnWork, tipsSinceCreation } from "../../sandbox/own-work.js";
import { loadSandbox } from "../../sandbox/record.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import type { Draft } from "./draft.js";

/**
 * Refuses to push commits that the base, here or on the remote, has dropped since the sandbox got them, or
 * that belong to another branch than the target. A receipt is about one commit, so cst does not rewrite it.
 * `pushed` is what the pull request's branch has already.
 */
export async function refuseInherited(
  repository: Repository,
  forge: Forge,
  { sandbox: { name }, commit, target }: Draft,
  { pushed, withBase }: { pushed?: string; withBase: boolean },
): Promise<void> {
  const { root } = repository;
  const sandbox = loadSandbox(repository, name);
  const targetTip = await new Transfer(repository, forge.base, forge.signal).tip(target);
  if (!sandbox || !targetTip) return;
  const { inherited } = await splitOwnWork(root, sandbox, commit, targetTip, async () => {
    // A history that is cut off cannot show what a branch still has.
    if (await isShallow(root)) return [];
    const branches = await readBranches(repository);
    const remote = (branch = "") => branches.get(`${forge.base.name}/${branch}`);
    const local = localBase(branches, sandbox);
    const start = remote(local?.name) ?? branches.get(sandbox.base.ref);
    // A batch stacks a task's pull request on others on purpose.
    const isOther = start && !start.local && !withBase && !/\/cst[/-]/.test(start.name);
    const source = async (branch: Branch | undefined, stillHas?: string) => ({
      had: branch ? (await tipsSinceCreation(root, branch, sandbox)).tips : [],
      stillHas: [stillHas, pushed].filter((each) => each !== undefined),
    });
    const sources = [
      source(local, local?.commit),
      source(remote(target)),
      source(start, isOther ? undefined : start?.commit),
    ];
    return droppedCommits(root, targetTip, await Promise.all(sources));
  });
  if (inherited.length === 0) return;
  throw new CstError(
    "base-dropped",
    `Nothing was pushed, as the branch holds commits that are not its own work, and that ${sandbox.base.ref} has dropped or ${target} never had: ${someOf(inherited.map(describeCommit))}.`,
    `Move its own commits over, then try again: ${rebaseCommand(name, inherited, targetTip.slice(0, 12))}`,
    1,
  );
}
