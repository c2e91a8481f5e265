import { existsSync } from "node:fs";
import { join } from "node:path";
import { resolveCommit } from "../../platform/git.js";
import { fetchInto } from "../../sandbox/rescue.js";
import { listChanges, SUBMODULE } from "../../verify/changes.js";

/**
 * Copies submodule commits that were made in the sandbox into the user's own submodules: the checks take submodules
 * from there, and the sandbox's are deleted with it. Returns the submodules that the merge moves.
 */
export async function carrySubmodules(checkout: string, worktree: string, from: string, to: string) {
  const moved: string[] = [];
  for (const { path, before, after } of await listChanges(checkout, from, to)) {
    if (after?.mode !== SUBMODULE) continue;
    const commit = after.id;
    moved.push(path);
    const [theirs, ours] = [join(checkout, path), join(worktree, path)];
    if (![theirs, ours].every((tree) => existsSync(join(tree, ".git")))) continue;
    if (!(await resolveCommit(theirs, commit)) && (await resolveCommit(ours, commit)))
      await fetchInto(theirs, ours, commit, `refs/cst/merged/${commit}`);
    if (before && (await resolveCommit(theirs, before.id)) && (await resolveCommit(theirs, commit)))
      await carrySubmodules(theirs, ours, before.id, commit);
  }
  return moved;
}
