import { join } from "node:path";
import { quote } from "shlex";
import { failedChecks } from "../../evidence/gates/checks.js";
import { changedFiles, containsCommit, looseCommit } from "../../platform/commits.js";
import { git } from "../../platform/git.js";
import { inScratch } from "../../platform/scratch.js";
import type { Run } from "../../runs/schema.js";
import { localBase, mergeTrees, readBranches } from "../../sandbox/branches.js";
import { newestOf, reflogOf } from "../../sandbox/history.js";
import { undoPartialCheckout } from "../../sandbox/overwrites.js";
import { ownWorkFor } from "../../sandbox/own-work.js";
import { loadSandbox } from "../../sandbox/record.js";
import { asExpected, CstError } from "../../text/errors.js";
import { asLines, someOf } from "../../text/text.js";
import { archiveNotes, removeSandbox } from "../cleanup/remove-sandbox.js";
import { type CheckOptions, checkMerge } from "../land/checks.js";
import { mergeSandbox } from "../land/merge.js";
import { checkoutAsBase } from "./checkout.js";

export interface Landing {
  /** A fix that builds on uncommitted work cannot be merged without committing that too, so it is applied. */
  how: "merge" | "apply";
  sandbox: string;
  /** What does the same by hand. */
  command: string;
}

export async function landingFor(root: string, { base, sandbox, head }: Run): Promise<Landing> {
  const branch = `refs/heads/${base.ref}`;
  // The base may be a commit that the user has since amended. That is not uncommitted work, so a merge still fits.
  const merges =
    (await containsCommit(root, branch, base.commit)) ||
    (await reflogOf(root, branch)).some(({ id }) => id === base.commit);
  // In a subfolder, git apply would skip the files outside it and report success.
  const patch = `git diff-tree -p --binary ${base.commit.slice(0, 12)} ${head.slice(0, 12)} | git -C ${quote(root)} apply`;
  return {
    how: merges ? "merge" : "apply",
    sandbox: sandbox.name,
    command: merges ? `cst sandbox merge ${sandbox.name}` : patch,
  };
}

/** Brings a verified fix to the user's side, once the result has passed the checks. Safe to repeat. */
export async function landFix(options: CheckOptions, run: Run, { how }: Landing, message: string) {
  if (how === "apply") return applyFix(options, run);
  const merge = await mergeSandbox({ ...options, sandbox: run.sandbox, squash: true, message });
  if (merge.outcome === "merged") {
    const { reason, removal, keptBecause } = merge;
    return asLines([
      reason,
      ...(removal ? archiveNotes(removal) : []),
      keptBecause && `Kept: ${keptBecause}`,
    ]);
  }
  const cause = `${merge.reason} Nothing was merged, and the handoff stays.`;
  throw new CstError(merge.code, cause, merge.hint ?? "", 1);
}

async function applyFix(options: CheckOptions, run: Run): Promise<string> {
  const { repository } = options;
  const { root } = repository;
  const { name, branch } = run.sandbox;

  const hint = `See the fix: cst sandbox diff ${name}`;
  const refusal = (code: string, cause: string) =>
    new CstError(code, `${cause} Nothing was applied, and the handoff stays.`, hint, 1);

  const now = await checkoutAsBase(repository);
  const [sandbox, branches] = [loadSandbox(repository, name), await readBranches(repository)];
  const base = sandbox && localBase(branches, sandbox);
  // A base that was merged into the sandbox may have dropped those commits since.
  const inherited = base ? (await ownWorkFor(repository, branches, sandbox, run.head, base)).inherited : [];
  // As a child of the sandbox's seed, the checkout merges with the fix alone, not with its own earlier self.
  const checkout = await looseCommit(root, now.tree, [run.base.commit, ...newestOf(inherited)]);
  const { tree, clean, conflicts } = await mergeTrees(root, checkout, run.head);
  if (!clean)
    throw refusal("merge-conflict", `The fix conflicts with your later changes to ${someOf(conflicts)}.`);
  if (tree !== now.tree) {
    if (now.tree !== run.base.tree) {
      const sides = { base: now.commit, tip: run.head, commit: await looseCommit(root, tree, [now.commit]) };
      const [failed] = failedChecks((await checkMerge(options, [run], sides)).verification.checks);
      if (failed)
        throw refusal(
          "checks-failed",
          `\`${failed.command}\` fails on the fix together with your later changes.`,
        );
    }
    await inScratch(async (folder) => {
      const patch = join(folder, "fix.patch");
      await git(root, ["diff-tree", "-p", "--binary", `--output=${patch}`, now.tree, tree]);
      // Git deletes each file before it writes the new one, and these hold uncommitted work.
      const before = { env: { GIT_INDEX_FILE: join(folder, "index") } };
      await git(root, ["read-tree", now.tree], before);
      await git(root, ["apply", "--check", "--whitespace=nowarn", patch]);
      await git(root, ["apply", "--whitespace=nowarn", patch]).catch(async (error) => {
        await undoPartialCheckout(root, await changedFiles(root, now.tree, tree), before);
        throw error;
      });
    });
  }
  const applied = `Applied the fix to your working tree, uncommitted. Its commits stay on ${branch}.`;
  try {
    const removal = await removeSandbox({ repository, sandbox: run.sandbox, keepBranch: true });
    return [applied, ...archiveNotes(removal)].join("\n");
  } catch (error) {
    return `${applied}\nKept: ${asExpected(error).message}`;
  }
}
