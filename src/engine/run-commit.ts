import { containsCommit } from "../platform/commits.js";
import { git, tryGit } from "../platform/git.js";
import type { Run } from "../runs/schema.js";
import { commitAll, type Snapshot, tipOf } from "../sandbox/commit.js";

/** Ends the message of each commit that cst makes for a run. */
export const RUN_TRAILER = /\n+Cst-Run: \S+$/;

/** Commits whatever a run's sandbox holds, marked as that run's. */
export function commitForRun(
  { id, sandbox }: Pick<Run, "id" | "sandbox">,
  message: string,
  allowLarge?: readonly string[],
): Promise<Snapshot> {
  return commitAll(sandbox, `${message}\n\nCst-Run: ${id}`, allowLarge);
}

/**
 * Brings the sandbox's files up to commits that were put on its branch from elsewhere. Git leaves them as they
 * were, so the next commit would undo those commits.
 */
export async function followBranch({ sandbox, head }: Run): Promise<void> {
  const { worktree } = sandbox;
  const { commit } = await tipOf(sandbox);
  if (commit === head || !(await containsCommit(worktree, commit, head))) return;
  if (!(await tryGit(worktree, ["diff", "--cached", "--quiet", head, "--"])).ok) return;
  await tryGit(worktree, ["update-index", "-q", "--refresh"]);
  await git(worktree, ["read-tree", "-m", "-u", head, commit]);
}
