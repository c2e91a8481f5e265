import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { git, gitList, machineProblemIn, resolveCommit, tryGit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import type { Branch } from "../../sandbox/branches.js";
import { undoPartialCheckout } from "../../sandbox/overwrites.js";
import { currentSandbox } from "../../sandbox/record.js";
import { listWorktrees, rebaseNote, unfinishedOperation } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { isSandboxLive } from "../sandboxes/locks.js";
import { indexRuns } from "../sandboxes/run-index.js";

/** Throws unless `target` can move to `commit` now. Gives the working tree that has it checked out, if any. */
export async function readyToLand(repository: Repository, target: Branch, commit: string) {
  const ref = `refs/heads/${target.name}`;
  const checkout = (await listWorktrees(repository)).find(
    ({ path, branch }) =>
      existsSync(path) && (branch === target.name || rebaseNote(path, "head-name") === ref),
  )?.path;
  if ((await resolveCommit(repository.root, ref)) !== target.commit) {
    throw mergeRefusal(
      "base-moved",
      `${target.name} moved while the merge was being checked.`,
      "Merge again, to check the work against its new tip.",
    );
  }
  if (!checkout) return undefined;
  const operation = unfinishedOperation(checkout);
  if (operation)
    throw mergeRefusal(
      "checkout-busy",
      `${checkout} is in the middle of a ${operation}.`,
      "Finish or abort it, then merge again.",
    );
  const other = currentSandbox({ ...repository, root: checkout });
  if (other && isSandboxLive(repository, other, indexRuns(repository).runs))
    throw mergeRefusal(
      "checkout-busy",
      `The sandbox ${other.name} is at work on ${target.name}.`,
      "Wait for it, then merge again.",
    );
  const overlap = await overlapping(checkout, target.commit, commit);
  if (overlap.length === 0) return checkout;
  throw mergeRefusal(
    "checkout-overlap",
    `The merge would overwrite your uncommitted files in ${checkout}: ${someOf(overlap, 10)}.`,
    "Commit, stash or move them, then merge again.",
  );
}

/** Moves `target` and its working tree to `commit`, in one git process that finishes even if cst is killed. */
export async function land(repository: Repository, target: Branch, commit: string, reason: string) {
  const checkout = await readyToLand(repository, target, commit);
  const ref = `refs/heads/${target.name}`;
  if (!checkout) {
    await git(repository.root, ["update-ref", "-m", reason, ref, commit, target.commit]);
    return undefined;
  }
  const withoutUsersOptions = ["-c", `branch.${target.name}.mergeOptions=`];
  const flags = ["--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
  const env = { GIT_REFLOG_ACTION: reason };
  const { ok, stderr } = await tryGit(checkout, [...withoutUsersOptions, "merge", ...flags, commit], { env });
  if (ok) return checkout;
  const obstacle = machineProblemIn(checkout, stderr);
  // On a full disk, git may have half written these files. They held no edit of the user's, so they are put
  // back.
  if (obstacle?.code === "disk-full" && !stderr.includes("would be overwritten"))
    await undoPartialCheckout(checkout, await changedPaths(checkout, target.commit, commit));
  const cause = `git could not update ${checkout}:\n${stderr.trim()}\n`;
  throw obstacle ?? mergeRefusal("land-failed", cause, "Fix what git names, then merge again.");
}

/** The paths that the merge changes and where the user has uncommitted content of their own, tracked or not. */
async function overlapping(checkout: string, from: string, to: string): Promise<string[]> {
  const names = (...args: string[]) => changedPaths(checkout, ...args);
  const [landing, added, edited, staged, different] = await Promise.all([
    names(from, to),
    names("--diff-filter=A", from, to),
    names(from),
    names("--cached", from),
    // After a power cut during an earlier merge, some files already have their merged content.
    names(to),
  ]);
  const isFile = (path: string) =>
    existsSync(join(checkout, path)) && !lstatSync(join(checkout, path)).isDirectory();
  const theirs = new Set([...edited, ...staged, ...added.filter(isFile)]);
  const differs = new Set(different);
  return landing.filter((path) => theirs.has(path) && differs.has(path));
}

function changedPaths(checkout: string, ...args: string[]): Promise<string[]> {
  const flags = ["--name-only", "--no-renames", "--ignore-submodules", "-z"];
  return gitList(checkout, ["diff", ...flags, ...args, "--"]);
}

export function mergeRefusal(code: string, cause: string, hint: string): CstError {
  return new CstError(code, `${cause}${cause.endsWith("\n") ? "" : " "}Nothing was merged.`, hint, 1);
}
