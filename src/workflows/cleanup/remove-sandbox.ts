import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { openFolders } from "../../platform/folders.js";
import { git, resolveCommit, tryGit } from "../../platform/git.js";
import { withLock } from "../../platform/lock.js";
import type { Repository } from "../../platform/repository.js";
import { filesBelow } from "../../sandbox/generated.js";
import { keepCommit, startOfWork } from "../../sandbox/keep-commit.js";
import {
  auditLogPath,
  dropRecord,
  type Sandbox,
  sandboxArchive,
  sandboxLockPath,
  saveSandbox,
  userSide,
} from "../../sandbox/record.js";
import { archiveFiles, describeFiles, type Rescued, rescueUnsavedWork } from "../../sandbox/rescue.js";
import { relink } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { ownSandbox } from "../sandboxes/locks.js";
import type { IndexedRun } from "../sandboxes/run-index.js";
import { type RemovalImpact, removalImpactOf } from "./losses.js";

export interface RemoveOptions {
  repository: Repository;
  sandbox: Pick<Sandbox, "name">;
  force?: boolean;
  keepBranch?: boolean;
  /** Refuses as a removal would, but changes nothing. */
  dryRun?: boolean;
  /** Every run, where the caller has read them already. */
  runs?: readonly IndexedRun[];
}

export interface Removal {
  name: string;
  branch: string;
  worktree: string;
  branchKept: boolean;
  /** What --force overrode. */
  discarded: string[];
  rescued: Rescued[];
  /** Holds `work/`, `ignored/`, `output/` and the guard's log. Null in a dry run. */
  archive: string | null;
  /** The folder in it with the roles' documents, if there were any. */
  documents: string | null;
  /** The ignored files that no tool is known to have made. */
  archivedFiles: string[];
  /** Those that appeared while a build was running, any of which may still be a person's. */
  archivedOutput: string[];
  /** Always empty: no file is too large to archive. */
  deletedFiles: string[];
}

/** Removes a sandbox's worktree and branch, unless that would lose something. Its runs stay. */
export function removeSandbox(options: RemoveOptions): Promise<Removal> {
  const repository = userSide(options.repository);
  const remove = (sandbox: Sandbox) => removeOwned(repository, sandbox, options);
  return ownSandbox(repository, options.sandbox.name, remove, options.runs);
}

type OwnedOptions = Pick<RemoveOptions, "force" | "keepBranch" | "dryRun"> & { mergedInto?: string };

/** As `removeSandbox`, for a caller inside `ownSandbox`. */
export async function removeOwned(
  repository: Repository,
  sandbox: Sandbox,
  options: OwnedOptions,
): Promise<Removal> {
  const { force = false, keepBranch = false, dryRun = false, mergedInto } = options;
  const { name, branch, worktree } = sandbox;
  // A removal that was cut short may have deleted the folder's link to git, which is needed to see what it holds.
  if (sandbox.removal && !dryRun) relink(repository, worktree);
  if (!dryRun) await openFolders(worktree, "read");
  const impact = await removalImpactOf(repository, sandbox, keepBranch);
  const { losses, ignored, built } = impact;
  if (!force) refuseLosses(sandbox, impact);
  const earlier = sandbox.removal;
  const discarded = [...new Set([...(earlier?.discarded ?? []), ...losses])];
  const removal = {
    name,
    branch,
    worktree,
    branchKept: impact.branchStays,
    discarded,
    archivedFiles: ignored,
    archivedOutput: built,
    deletedFiles: [],
  };
  if (dryRun) return { ...removal, rescued: [], archive: null, documents: null };

  const stamp = new Date().toISOString().replace(/[-:.]/g, "");
  const archive = earlier?.archive ?? join(sandboxArchive(repository, name), stamp);
  mkdirSync(archive, { recursive: true, mode: 0o700 });
  await archiveFiles(worktree, impact, archive);
  const rescued = await rescue(repository, sandbox, impact, `refs/cst/removed/${name}/${stamp}`);
  const marked = { ...sandbox, removal: { archive, mergedInto, discarded, rescued } };
  if (impact.registered) await removeWorktree(repository, sandbox, marked, force);
  else saveSandbox(repository, marked);
  await withLock(sandboxLockPath(repository), async () => {
    if (impact.tip && !impact.branchStays) {
      // With the tip named, git refuses if a commit was added since the losses were counted.
      await git(repository.root, ["update-ref", "-d", `refs/heads/${branch}`, impact.tip]);
      await tryGit(repository.root, ["config", "--local", "--remove-section", `branch.${branch}`]);
    }
    // The record goes last, so that a removal that was cut short can be repeated.
    const audit = auditLogPath(repository, name);
    if (existsSync(audit)) renameSync(audit, join(archive, "audit.jsonl"));
    dropRecord(repository, name, archive);
  });
  const documents = join(archive, "work");
  // A removal that was cut short has archived some already.
  const archivedIn = (folder: string) =>
    existsSync(join(archive, folder)) ? filesBelow(join(archive, folder), ".") : [];
  return {
    ...removal,
    archivedFiles: archivedIn("ignored"),
    archivedOutput: archivedIn("output"),
    rescued,
    archive,
    documents: existsSync(documents) ? documents : null,
  };
}

/** Names the ignored files that a removal kept, and says where. */
export function archiveNotes({ archive, archivedFiles, archivedOutput }: Removal): string[] {
  const note = (files: string[], why: string, folder: string) => {
    if (files.length === 0) return [];
    return archive
      ? [`Archived, ${why}: ${describeFiles(files)}. They are in ${join(archive, folder)}`]
      : [`Would archive ${describeFiles(files)}`];
  };
  return [
    ...note(archivedFiles, "since no commit holds them", "ignored"),
    ...note(archivedOutput, "though probably a build's output", "output"),
  ];
}

function refuseLosses({ name, worktree }: Sandbox, { losses, canBeMerged }: RemovalImpact): void {
  if (losses.length === 0) return;
  const force = `cst sandbox remove ${name} --force`;
  const ways = canBeMerged
    ? `Land it: cst sandbox merge ${name}\nOr discard it: ${force}`
    : `To archive it and remove the sandbox: ${force}`;
  throw new CstError(
    "sandbox-has-work",
    `${name} has work that exists nowhere else:\n${losses.map((loss) => `  ${loss}`).join("\n")}`,
    `It is in ${worktree}\n${ways}`,
    1,
  );
}

async function rescue(
  repository: Repository,
  sandbox: Sandbox,
  impact: RemovalImpact,
  prefix: string,
): Promise<Rescued[]> {
  const { root } = repository;
  const rescued = [
    ...(sandbox.removal?.rescued ?? []),
    ...(await rescueUnsavedWork(repository, sandbox, impact.unsaved, prefix)),
  ];
  for (const [kind, commit] of Object.entries(impact.orphans)) {
    const what = kind === "branch" ? "the branch's commits" : "the detached commits";
    const earlier = rescued.findLast((each) => each.what === what);
    if (!commit || (earlier && (await resolveCommit(root, earlier.ref)) === commit)) continue;
    const start = await startOfWork(root, commit, sandbox.branch);
    rescued.push({ what, ref: await keepCommit(repository, { commit, ref: `${prefix}/${kind}`, start }) });
  }
  return rescued;
}

async function removeWorktree(repository: Repository, sandbox: Sandbox, marked: Sandbox, force: boolean) {
  const { name, worktree, ready } = sandbox;
  const remove = (...flags: string[]) =>
    withLock(sandboxLockPath(repository), () => {
      saveSandbox(repository, marked);
      const command = ["-c", "status.showUntrackedFiles=normal", "worktree", "remove"];
      return tryGit(repository.root, [...command, ...flags, worktree]);
    });
  await openFolders(worktree, "empty");
  // Without --force, git checks for changes again, in case someone has just written a file.
  let { ok, stderr } = await (ready ? remove(...(force ? ["--force"] : [])) : remove("--force", "--force"));
  if (!ok && /use --force to delete|containing submodules/.test(stderr)) {
    // Git refused and deleted nothing. It also refuses over submodules and caches, so cst looks again for real
    // losses.
    saveSandbox(repository, sandbox);
    refuseLosses(sandbox, await removalImpactOf(repository, sandbox, true));
    ({ ok, stderr } = await remove("--force"));
  }
  if (ok) return;
  throw new CstError(
    "remove-failed",
    `git could not remove ${worktree}: ${stderr.trim()}`,
    `The branch is untouched. Deal with what is left in that folder, then: cst sandbox remove ${name}`,
    1,
  );
}
