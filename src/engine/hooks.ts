import type { Repository } from "../platform/repository.js";
import type { RunRecorder } from "../runs/recorder.js";
import type { Ending, Run } from "../runs/schema.js";
import type { Base } from "../sandbox/base.js";
import type { ActiveRun } from "./active-run.js";
import { amendPlan, type Plan, savePlan } from "./plan/plan.js";
import type { ResumeRequest } from "./resume.js";
import type { StartRequest } from "./setup/new-run.js";
import type { AnyStep, StepResult } from "./steps/kind.js";

/** Where features attach to a run, in the order that they are called. `workflows/runs.ts` supplies them all. */
export interface RunHooks {
  /** Before the plan is made, in a dry run too. Gives the request to go by. */
  completeRequest(repository: Repository, request: StartRequest, signal?: AbortSignal): Promise<StartRequest>;
  /** Before a new run has a sandbox. Throws to refuse it, or gives earlier work for it to start from. */
  beforeStart(starting: StartingRun): Promise<EarlierWork | undefined>;
  /** Before a stored run goes on. Throws to refuse it; false leaves it as it was, with nothing to do. */
  beforeResume(run: OpenedRun, request: ResumeRequest): Promise<boolean>;
  /** Before the steps, on starting and on resuming. */
  beforeSteps(run: OpenedRun): Amendment;
  /** Does the work of a `pr` step. */
  prStep(run: ActiveRun, step: AnyStep): Promise<StepResult>;
  /** The steps have stopped, but the run can still ask the user and run commands. Gives the ending to go by. */
  afterSteps(run: ActiveRun, ending: Ending): Promise<Ending>;
  /** The run's evidence is saved. Gives the ending to save, which nothing changes afterwards. */
  beforeEnd(run: ActiveRun, ending: Ending): Promise<Ending>;
}

export interface StartingRun {
  repository: Repository;
  plan: Plan;
  request: StartRequest;
  base: Base;
  signal: AbortSignal;
}

/** An open pull request that a new run goes on with, and where its branch left the target. */
export interface EarlierWork {
  base: Base;
  pullRequest: NonNullable<Run["pullRequest"]>;
}

/** A run that this process owns, before its steps begin. */
export type OpenedRun = Pick<ActiveRun, "repository" | "plan" | "state" | "frontend"> & {
  recorder: RunRecorder;
};

/** What the user changed while the run was at rest. */
export interface Amendment {
  /** For the next role. */
  note?: string;
  terms?: Partial<Pick<Plan, "task" | "protect">>;
  /** Called once both are saved, to remove the file that they were read from. */
  onSaved?(): void;
}

export function takeAmendment(run: OpenedRun, hooks: RunHooks): void {
  const { repository, plan, state } = run;
  const { note, terms = {}, onSaved } = hooks.beforeSteps(run);
  amendPlan(plan, terms);
  if (note) {
    // The note first: after a kill between the two, a new plan with no note would not reopen finished work.
    run.recorder.record({ type: "note-added", text: note });
    savePlan(repository, state.id, plan);
  }
  onSaved?.();
}
