import { rmSync } from "node:fs";
import { findBilling } from "../claude/billing.js";
import { refuseOldClaude } from "../claude/program.js";
import { readClaudeSettings } from "../claude/settings/read.js";
import { refuseUnshielded } from "../claude/shield.js";
import { checkSettings } from "../platform/config/no-effect.js";
import { uncommittedFiles } from "../platform/git.js";
import type { Repository } from "../platform/repository.js";
import { learnFolder } from "../privacy/secrets/known.js";
import { ownRun } from "../runs/liveness.js";
import type { Run } from "../runs/schema.js";
import { describeBase, leftOutWarning } from "../sandbox/base.js";
import { discardUnused } from "../sandbox/create.js";
import { unsavedWorkIn } from "../sandbox/unsaved-work.js";
import { recordUse } from "../skills/use.js";
import { CstError } from "../text/errors.js";
import { ActiveRun } from "./active-run.js";
import { drive } from "./drive.js";
import type { Frontend } from "./frontend.js";
import { type RunHooks, takeAmendment } from "./hooks.js";
import { makePlan, savePlan } from "./plan/plan.js";
import { newRun, type StartRequest } from "./setup/new-run.js";
import {
  baseFor,
  claimPlace,
  refuseBroken,
  refuseUnsafeInPlace,
  sourceOf,
  startsFromCheckout,
} from "./setup/place.js";
import { withoutKeys } from "./setup/privacy.js";

/** Starts a run and sees it to an ending. A set-up fault before any spend is thrown, and leaves nothing behind. */
export async function startWithHooks(
  opened: Repository,
  given: StartRequest,
  frontend: Frontend,
  hooks: RunHooks,
): Promise<Run> {
  const repository = sourceOf(opened, given);
  // The slowest parts of the set-up, so they start first and are awaited later.
  readClaudeSettings(repository).catch(() => {});
  // The search for secrets fills the wait for Claude Code's version.
  learnFolder(repository.root);
  await refuseOldClaude(repository.root);
  const billing = frontend.account?.billing ?? findBilling(repository.root, repository.commonDir);
  billing.catch(() => {});
  const written = await hooks.completeRequest(repository, given, frontend.signal);
  if (given.sandbox) refuseBroken(given.sandbox);
  const [request, asked, uncommitted] = await Promise.all([
    withoutKeys(repository.root, written),
    baseFor(opened, written),
    startsFromCheckout(written) ? uncommittedFiles(opened.root) : [],
    checkSettings(repository.root),
  ]);
  const plan = makePlan(repository, request);
  await refuseUnshielded(repository, plan.config, billing);
  if (request.inPlace) refuseUnsafeInPlace(plan, frontend.person !== undefined);
  const earlier = await hooks.beforeStart({
    repository,
    plan,
    request,
    base: asked,
    signal: frontend.signal,
  });
  const { base = asked, pullRequest } = earlier ?? {};
  const { made, ...claimed } = await claimPlace(repository, request, base);
  const place = { ...claimed, head: pullRequest?.commit ?? claimed.head };
  const state = { ...newRun(repository, request, plan, place), pullRequest };

  return ownRun(repository, state.id, async () => {
    savePlan(repository, state.id, plan);
    const run = new ActiveRun(repository, plan, state, frontend, hooks, request, billing);
    takeAmendment({ repository, plan, state, frontend, recorder: run }, hooks);
    run.record();
    run.emit("info", `Run ${state.id} starts from ${describeBase(base)}.`);
    if (request.ticket) run.emit("info", `Ticket: ${request.ticket.title} (${request.ticket.url})`);
    if (pullRequest) run.emit("info", `It goes on with ${pullRequest.url} from ${place.head.slice(0, 7)}.`);
    const leftOut = leftOutWarning(uncommitted, "the run");
    if (leftOut) run.emit("warn", leftOut);
    if (request.task !== written.task)
      run.emit("warn", "The task holds a secret, which the agent gets as [redacted].");
    for (const problem of plan.skills.problems) run.emit("warn", problem);
    if (state.skills.length > 0) run.emit("info", `Skills: ${state.skills.join(", ")}`);
    const failure = await drive(run);
    // A shell step or a person may have done work that cost nothing.
    const untouched =
      state.steps.slice(1).every(({ status }) => status === "pending") && state.head === place.head;
    if (
      failure instanceof CstError &&
      failure.exitCode === 2 &&
      untouched &&
      state.calls.every(({ spend }) => spend.requests === 0) &&
      !(made && state.steps[0]?.from && (await holdsFiles(made.worktree, repository.root)))
    ) {
      if (made) await discardUnused(repository, made, place.head);
      rmSync(run.path(), { recursive: true });
      throw failure;
    }
    // A count is not worth losing the receipt for.
    await recordUse(repository, state.skills).catch(() => {});
    return state;
  });
}

async function holdsFiles(worktree: string, checkout: string): Promise<boolean> {
  return (await unsavedWorkIn(worktree, checkout)).some(
    ({ files, ignored }) => files.length + ignored.length > 0,
  );
}
