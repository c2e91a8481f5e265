import { refuseUnshielded } from "../claude/shield.js";
import { loadConfig } from "../platform/config/load.js";
import { warnOfLaterChanges } from "../platform/config/no-effect.js";
import { isCheckoutOf, type Repository } from "../platform/repository.js";
import { redactSecrets } from "../privacy/secrets/redact.js";
import type { RunChange } from "../runs/changes.js";
import { openFindings } from "../runs/evidence.js";
import { ownRun } from "../runs/liveness.js";
import { RunRecorder } from "../runs/recorder.js";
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
import { reopenOnResume } from "./next-action.js";
import { amendPlan, currentSettings, loadPlan, savePlan } from "./plan/plan.js";
import { withPullRequest } from "./plan/steps.js";
import { noteEditsByHand } from "./rewind/undoing.js";
import { overrideLimits, publishChoice, type RunOptions } from "./setup/new-run.js";
import { refuseBroken, refuseUnsafeInPlace, sandboxOf } from "./setup/place.js";
import { publishes } from "./steps/registry.js";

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
    const checkout = isCheckoutOf(opened, state.checkout) ? state.checkout : userSide(opened).root;
    const repository = { ...opened, root: checkout };
    // Changes are only staged until the run goes on, so that a refused resume leaves it as it was.
    const recorder = new RunRecorder(repository, state);
    const sandbox = state.inPlace ? { ...state.sandbox, worktree: checkout } : state.sandbox;
    recorder.stage({ type: "updated", fields: { checkout, sandbox } });
    if (!state.inPlace) {
      relinkIfMoved(repository, state.sandbox.worktree);
      refuseBroken(sandboxOf(repository, state));
      await noteEditsByHand(recorder);
    }
    const plan = loadPlan(repository, id);
    if (request.pr) amendPlan(plan, { steps: withPullRequest(plan.steps) });
    if (state.inPlace) refuseUnsafeInPlace(plan, frontend.person !== undefined);
    recorder.stage({ type: "steps-planned", names: plan.steps.map(({ name }) => name) });
    if (repository.root !== state.sandbox.worktree) {
      const today = loadConfig(repository.root);
      warnOfLaterChanges(repository.root, plan.config, today);
      amendPlan(plan, { settings: currentSettings(today) });
    }
    await refuseUnshielded(repository, plan.config);
    recorder.stage(...decisionsIn(request, state));
    const run = { repository, plan, state, frontend, recorder };
    if (!(await hooks.beforeResume(run, request))) return loadRun(opened, id);
    if (request.pr) savePlan(repository, id, plan);
    takeAmendment(run, hooks);
    const reopening = reopenOnResume(plan, state);
    if (reopening) recorder.stage(reopening);
    if (request.pr) recorder.stage({ type: "step-requeued", index: plan.steps.findLastIndex(publishes) });
    await drive(new ActiveRun(repository, plan, state, frontend, hooks, request));
    return state;
  });
}

/** What the flags of a resume change. */
function decisionsIn(request: ResumeRequest, state: Run): RunChange[] {
  const { limits = {}, message, approve, ignore } = request;
  const given = Object.entries(limits).flatMap(([name, value]) => (value === undefined ? [] : name));
  const fields = {
    limits: overrideLimits(state.limits, limits),
    // A limit given now replaces a step's own, which the step may have used up.
    liftedStepLimits: [...state.liftedStepLimits, ...given],
    model: request.model ?? state.model,
    allowTestChanges: [...state.allowTestChanges, ...(request.allowTestChanges ?? [])],
    publish: publishChoice(request) ?? state.publish,
  };
  const changes: RunChange[] = [{ type: "updated", fields }];
  if (message !== undefined) changes.push({ type: "note-left", text: redactSecrets(message) });
  if (approve) changes.push(approval(state));
  if (ignore !== undefined) changes.push(ignoring(state, ignore));
  return changes;
}

function approval({ id, ending, steps }: Run): RunChange {
  const index = steps.findIndex(({ status }) => status === "running");
  if (ending?.code === "approval" && index !== -1)
    return { type: "step-updated", index, fields: { approved: true } };
  throw new CstError(
    "usage",
    `Run ${id} is not waiting for an approval.`,
    `See where it stands: cst compose show ${id}`,
  );
}

function ignoring(state: Run, ranges: string): RunChange {
  const round = state.rounds.findLast(({ review }) => review);
  const open = openFindings(state, round?.review);
  const numbers = parseRanges(ranges, open.length);
  if (!round || !numbers) {
    throw new CstError(
      "usage",
      `--ignore cannot be "${ranges}": the run has ${plural(open.length, "open finding")}.`,
      'Give their numbers, such as "1-3 5".',
    );
  }
  const findings = open.filter((_, index) => numbers.includes(index + 1));
  return { type: "findings-ignored", number: round.number, findings };
}
