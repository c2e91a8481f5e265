import type { OpenedRun } from "../../engine/hooks.js";
import type { ResumeRequest } from "../../engine/resume.js";
import { sandboxOf } from "../../engine/setup/place.js";
import { commitForRun } from "../../engine/work/commit.js";
import type { Forge } from "../../forges/forge.js";
import { openForge } from "../../forges/open.js";
import { Transfer } from "../../forges/transfer.js";
import { AS_CST, containsCommit } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { gitList, tryGit } from "../../platform/git.js";
import { holdSandbox } from "../../runs/liveness.js";
import { commitStaged, tipOf } from "../../sandbox/commit.js";
import { ensureWorktree } from "../../sandbox/create.js";
import { untrackedInTheWay } from "../../sandbox/overwrites.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { collectFeedback } from "./feedback.js";
import { recallPublication } from "./record.js";
import { checkBase, forkPoint } from "./target.js";

/**
 * What a resume needs of the forge before anything is spent: proof that the run could be published, and
 * the feedback, which becomes the run's note. Gives false when only feedback was asked for and there is none.
 */
export async function consultForge(run: OpenedRun, request: ResumeRequest, publishes: boolean) {
  const { repository, plan, state, frontend, recorder } = run;

  const pullRequest = state.pullRequest ?? recallPublication(repository, state.sandbox.name);
  recorder.stage({ type: "updated", fields: { pullRequest } });
  if (request.feedback && !pullRequest) {
    throw new CstError(
      "pull-request-missing",
      `Run ${state.id} has no pull request to take feedback from.`,
      `Open one: cst sandbox pr ${state.sandbox.name}`,
    );
  }
  const forge = await openForge(repository, plan.config, frontend.signal);
  if (publishes) {
    await new Transfer(repository, forge.head, forge.signal).checkAccess(state.base.commit);
    if (!pullRequest) await checkBase(repository, forge, { base: state.base });
  }
  if (!request.feedback || !pullRequest) return true;

  const feedback = await collectFeedback(repository, forge, pullRequest);
  const { message, head, target, warnings, unchecked } = feedback;
  const fresh = message && !state.rounds.some(({ note }) => note?.includes(message)) ? message : undefined;
  const tell = (type: "info" | "warn", text: string) =>
    frontend.onEvent({ at: new Date().toISOString(), type, text }, state);
  for (const warning of warnings) tell("warn", warning);
  // The round that took this feedback may have been cut short.
  const isUnderWay = message !== undefined && (state.ending?.outcome ?? "paused") === "paused";
  // "No new feedback" might not be true.
  if (unchecked && !fresh && !request.message && !isUnderWay) throw unchecked;
  if (unchecked) tell("warn", unchecked.message);
  tell("info", `${fresh ? "Taking the" : "There is no new"} feedback on ${pullRequest.url}`);
  if (!fresh && !request.message) return isUnderWay;
  await holdSandbox(repository, state.sandbox.name, () => catchUp(run, forge, head, target));
  if (fresh) recorder.stage({ type: "note-added", text: fresh });
  return true;
}

/** Takes in what others have pushed to the pull request. What came from the target is not this run's work. */
async function catchUp(run: OpenedRun, forge: Forge, head: string, target: string) {
  const { repository, state, recorder } = run;
  const sandbox = sandboxOf(repository, state);
  if (await ensureWorktree(repository, sandbox, state.head))
    recorder.stage({ type: "updated", fields: { prepared: false } });
  if (!(await containsCommit(repository.root, (await tipOf(sandbox)).commit, head))) {
    const { allowLargeFiles } = loadConfig(repository.root);
    await commitForRun({ id: state.id, sandbox }, "Continue by hand", allowLargeFiles);
    await merge(sandbox.worktree, head, sandbox.name);
    // Dependencies may have changed with the files.
    recorder.stage({ type: "updated", fields: { prepared: false } });
  }
  const base = await forkPoint(repository, forge, target, head);
  const earlier = state.base.commit;
  if (base.commit !== earlier && (await containsCommit(repository.root, base.commit, earlier)))
    recorder.stage({ type: "updated", fields: { base, baseline: undefined } });
}

async function merge(worktree: string, commit: string, sandbox: string): Promise<void> {
  const fork = (await tryGit(worktree, ["merge-base", "HEAD", commit])).stdout || "HEAD";
  const tracked = new Set(await gitList(worktree, ["ls-files", "-z"]));
  // Git would write over them without a word.
  const ignored = (await untrackedInTheWay(worktree, fork, commit)).filter((path) => !tracked.has(path));
  if (ignored.length > 0) {
    throw new CstError(
      "checkout-overlap",
      `The commits that were pushed to the pull request would overwrite ignored files in the sandbox: ${someOf(ignored)}`,
      `Move them out of ${worktree}, then try again.`,
    );
  }
  if ((await tryGit(worktree, ["merge", "--ff-only", "--quiet", commit])).ok) return;
  const merged = await tryGit(worktree, [...AS_CST, "merge", "--no-ff", "--no-commit", "--quiet", commit]);
  if (merged.ok) return commitStaged(worktree, "Merge the commits that were pushed to the pull request");
  const files = await gitList(worktree, ["diff", "-z", "--name-only", "--diff-filter=U"]);
  await tryGit(worktree, ["merge", "--abort"]);
  throw new CstError(
    "branch-diverged",
    `The commits that were pushed to the pull request do not merge with the sandbox's: ${someOf(files) || merged.stderr.trim()}`,
    `Merge them by hand, then try again: cst sandbox exec ${sandbox} -- git merge ${commit.slice(0, 12)}`,
  );
}
