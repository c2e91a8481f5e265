import { existsSync } from "node:fs";
import { loadConfig } from "../../platform/config/load.js";
import { gitList, resolveCommit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { refuseSecrets } from "../../privacy/secrets/uncommitted.js";
import { type Branch, type Branches, localBase } from "../../sandbox/branches.js";
import { commitAll, tipOf, uncommittedLargeFiles } from "../../sandbox/commit.js";
import { largeFilesError } from "../../sandbox/large-files.js";
import type { Sandbox } from "../../sandbox/record.js";
import { allUncommittedIn, snapshotUncommitted } from "../../sandbox/uncommitted.js";
import { conditionOf, listWorktrees, unfinishedOperation, usableWorktree } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";
import { plural, someOf } from "../../text/text.js";
import { mergeRefusal } from "./move-base.js";

export interface SourceOptions {
  /** What to do with uncommitted work; without it, such work stops the merge. */
  uncommitted?: "commit" | "leave";
  message?: string;
}

/** The local branch to land on. */
export function mergeTargetOf(branches: Branches, sandbox: Sandbox, into: string | undefined): Branch {
  const target = into === undefined ? localBase(branches, sandbox) : branches.get(into);
  if (target?.local && target.name !== sandbox.branch) return target;
  const others = [...branches.values()].filter(({ local, name }) => local && name !== sandbox.branch);
  const names = others.map(({ name }) => name);
  throw new CstError(
    "target-missing",
    into === undefined
      ? `${sandbox.name} started from ${sandbox.base.ref}, which is not a local branch.`
      : `"${into}" is not another local branch.`,
    `${didYouMean(into ?? "", names)}Name the branch to land on: cst sandbox merge ${sandbox.name} --into <branch>`,
  );
}

/** The commit to merge, and the uncommitted files that the user chose to leave out of it. */
export async function prepareSource(repository: Repository, sandbox: Sandbox, options: SourceOptions) {
  const { name, branch } = sandbox;
  const worktree = await folderOf(repository, sandbox);
  const leftOut = worktree ? await handleUncommitted(repository, { ...sandbox, worktree }, options) : [];
  const tip = await resolveCommit(repository.root, `refs/heads/${branch}`);
  if (tip && tip !== sandbox.base.commit) return { tip, leftOut };
  throw new CstError(
    "no-change",
    tip ? `${name} has no commits to merge.` : `The branch ${branch} is gone.`,
    `If you are finished with it: cst sandbox remove ${name}`,
  );
}

/** Where the sandbox's files are, if anywhere: `git worktree move` may have taken them elsewhere. */
async function folderOf(repository: Repository, sandbox: Sandbox): Promise<string | undefined> {
  const condition = conditionOf(sandbox);
  if (condition === "removing") return undefined;
  if (condition !== "missing") return sandbox.worktree;
  const worktrees = await listWorktrees(repository);
  return worktrees.find(({ path, branch }) => branch === sandbox.branch && existsSync(path))?.path;
}

async function handleUncommitted(repository: Repository, sandbox: Sandbox, options: SourceOptions) {
  const { uncommitted, message } = options;
  const worktree = usableWorktree(sandbox);
  const operation = unfinishedOperation(worktree);
  if (operation) {
    throw new CstError(
      "sandbox-busy",
      `${sandbox.name} is in the middle of a ${operation}.`,
      `Finish or abort it in ${worktree}, then merge again.`,
    );
  }
  // A stash or a squash leaves conflicts with no operation under way, and --commit would commit their markers.
  const conflicts = await gitList(worktree, ["diff", "--name-only", "--diff-filter=U", "-z"]);
  if (conflicts.length > 0 && uncommitted !== "leave") {
    throw new CstError(
      "sandbox-busy",
      `${sandbox.name} has unresolved conflicts in ${someOf(conflicts)}.`,
      `Resolve them in ${worktree} and mark them with git add, then merge again.`,
    );
  }
  // Commits on another branch or a detached HEAD would be left out.
  await tipOf(sandbox);
  if (uncommitted === "commit") {
    const large = await uncommittedLargeFiles(worktree, loadConfig(repository.root).allowLargeFiles);
    if (large.length > 0) throw largeFilesError(large);
    await refuseSecrets(repository, await snapshotUncommitted(worktree));
    await commitAll(sandbox, redactSecrets(message ?? `Finish ${sandbox.name}`));
  }
  const { files, repositories } = await allUncommittedIn(worktree);
  const paths = [...files, ...repositories];
  if (paths.length === 0 || uncommitted === "leave") return paths;
  throw mergeRefusal(
    "sandbox-dirty",
    `${sandbox.name} has ${plural(paths.length, "uncommitted change")}: ${someOf(paths)}.`,
    `${uncommitted ? `Commit them in ${worktree}` : "Take them along with --commit"}, or merge only the commits with --leave-uncommitted.`,
  );
}
