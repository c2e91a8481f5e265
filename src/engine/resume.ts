import { refuseUnshielded } from "../claude/shield.js";
import { succeeded } from "../evidence/outcome.js";
import { loadConfig } from "../platform/config/load.js";
import { warnOfLaterChanges } from "../platform/config/no-effect.js";
import { isCheckoutOf, type Repository } from "../platform/repository.js";
import { redactSecrets } from "../privacy/secrets/redact.js";
import { ignoreFindings, openFindings } from "../runs/evidence.js";
import { ownRun } from "../runs/liveness.js";
import type { Run } from "../runs/schema.js";
import { loadRun } from "../runs/store.js";
import { userSide } from "../sandbox/record.js";
import { relinkIfMoved } from "../sandbox/worktrees.js";
import { CstError } from "../text/errors.js";
import { parseRanges } from "../text/ranges.js";
import { plural } from "../text/text.js";
import { ActiveRun } from "./active-run.js";
import { drive } from "./drive.js";
import type { Frontend } from "./frontend.js";
import { type RunHooks, takeAmendment } from "./hooks.js";
import { publishChoice, type RunOptions } from "./new-run.js";
import { refuseBroken, refuseUnsafeInPlace, sandboxOf } from "./place.js";
import { overrideLimits } from "./plan/limits.js";
import { amendPlan, currentSettings, loadPlan, type Plan, savePlan } from "./plan/plan.js";
import { withPullRequest } from "./plan/steps.js";
import { noteEditsByHand } from "./undoing.js";

export interface ResumeRequest extends RunOptions {
  /** An answer or more guidance for the role that is next. */
  message?: string;
  /** Says yes to the approval that the run is waiting for. */
  approve?: boolean;
  /** Numbers of open findings, such as `1-3 5`. */
  ignore?: string;
  /** Takes the pull request's open comments and failed jobs into a new round. */
  feedback?: boolean;
}

/** Continues a run from its first unfinished piece of work. */
export function resumeWithHooks(
  opened: Repository,
  id: string,
  request: ResumeRequest,
  frontend: Frontend,
  hooks: RunHooks,
): Promise<Run> {
  return ownRun(opened, id, async () => {
    const state = loadRun(opened, id);
    // The user may well be standing in the sandbox, which must not become the source of anything.
    if (!isCheckoutOf(opened, state.checkout)) state.checkout = userSide(opened).root;
    const repository = { ...opened, root: state.checkout };
    if (state.inPlace) state.sandbox.worktree = state.checkout;
    else {
      relinkIfMoved(repository, state.sandbox.worktree);
      refuseBroken(sandboxOf(repository, state));
      await noteEditsByHand(repository, state);
    }
    const plan = loadPlan(repository, id);
    if (request.pr) amendPlan(plan, { steps: withPullRequest(plan.steps) });
    if (state.inPlace) refuseUnsafeInPlace(plan, frontend.person !== undefined);
    state.publish = publishChoice(request) ?? state.publish;
    state.steps = plan.steps.map(({ name }, index) => state.steps[index] ?? { name, status: "pending" });
    if (repository.root !== state.sandbox.worktree) {
      const today = loadConfig(repository.root);
      warnOfLaterChanges(repository.root, plan.config, today);
      amendPlan(plan, { settings: currentSettings(today) });
    }
    await refuseUnshielded(repository, plan.config);
    applyDecisions(state, request);
    const run = { repository, plan, state, frontend };
    if (!(await hooks.beforeResume(run, request))) return loadRun(opened, id);
    if (request.pr) savePlan(repository, id, plan);
    takeAmendment(run, hooks);
    reopen(plan, state);
    const publishing = state.steps[plan.steps.findLastIndex(({ kind }) => kind === "pr")];
    if (request.pr && publishing) publishing.status = "pending";
    await drive(new ActiveRun(repository, plan, state, frontend, hooks, request));
    return state;
  });
}

function applyDecisions(state: Run, request: ResumeRequest): void {
  state.limits = overrideLimits(state.limits, request.limits);
  // Otherwise a step that has used up its own limit could never go on.
  state.liftedStepLimits.push(
    ...Object.entries(request.limits ?? {}).flatMap(([name, value]) => (value === undefined ? [] : name)),
  );
  state.model = request.model ?? state.model;
  state.allowTestChanges.push(...(request.allowTestChanges ?? []));
  state.note = request.message === undefined ? state.note : redactSecrets(request.message);
  if (request.approve) {
    const waiting =
      state.ending?.code === "approval" && state.steps.find(({ status }) => status === "running");
    if (!waiting)
      throw new CstError(
        "usage",
        `Run ${state.id} is not waiting for an approval.`,
        `See where it stands: cst compose show ${state.id}`,
      );
    waiting.approved = true;
  }
  if (request.ignore !== undefined) {
    const round = state.rounds.findLast(({ review }) => review);
    const open = openFindings(state, round?.review);
    const numbers = parseRanges(request.ignore, open.length);
    if (!round || !numbers) {
      throw new CstError(
        "usage",
        `--ignore cannot be "${request.ignore}": the run has ${plural(open.length, "open finding")}.`,
        'Give their numbers, such as "1-3 5".',
      );
    }
    ignoreFindings(
      state,
      round,
      open.filter((_, index) => numbers.includes(index + 1)),
    );
    // The stall was over findings that are now gone.
    const last = state.rounds.at(-1);
    if (round.result === "approved" && last?.result === "stalled" && last.commit === round.commit)
      Object.assign(last, { ...round, number: last.number });
  }
}

/** A finished step looks again when there is a message for it, or the branch may have been edited since. */
function reopen(plan: Plan, state: Run): void {
  const next = state.steps.findIndex(({ status }) => status === "pending" || status === "running");
  const kind = plan.steps[next]?.kind;
  const takesMessage = kind === "role" || kind === "ralph" || kind === "approve";
  if (!succeeded(state.ending?.outcome) && (!state.note || takesMessage)) return;
  const author = plan.steps.findLastIndex(
    (step, index) =>
      state.steps[index]?.status === "done" &&
      (step.kind === "ralph" || (step.kind === "role" && state.note)),
  );
  for (const [index, progress] of state.steps.entries()) {
    if (index === author) progress.status = "running";
    else if (author !== -1 && index > author && (state.note || plan.steps[index]?.kind === "pr")) {
      state.steps[index] = { name: progress.name, status: "pending" };
    }
  }
}
