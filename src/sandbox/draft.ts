import { looseCommit } from "../platform/commits.js";
import { git } from "../platform/git.js";
import type { UncommittedWork } from "../privacy/secrets/uncommitted.js";
import { snapshotTrees } from "./uncommitted.js";

/** What committing a sandbox's files would give, without touching its branch or its index. */
export async function draftOf(worktree: string, without: readonly string[] = []): Promise<UncommittedWork> {
  const [head, { files }] = await Promise.all([
    git(worktree, ["rev-parse", "HEAD"]),
    snapshotTrees(worktree, without),
  ]);
  return { head, commit: await looseCommit(worktree, files, [head]) };
}
