import { succeeded } from "../evidence/outcome.js";
import type { RunChange } from "../runs/changes.js";
import { lacksEvidence } from "../runs/evidence.js";
import { asksForChanges } from "../runs/note.js";
import type { Run, StepProgress } from "../runs/schema.js";
import type { Plan } from "./plan/plan.js";
import { type Placed, progressOf } from "./steps/kind.js";
import { publishes, type Step, traitsOf, verifies } from "./steps/registry.js";

type Steps = Pick<Plan, "steps">;

export type Action =
  /** `recheck` is for a finished step whose evidence is about another commit than the branch's tip. */
  { type: "begin" | "continue" | "recheck"; step: Placed<Step> } | { type: "conclude" };

/** What a run does next. It goes by the saved state alone, so a resume is no different from going on. */
export function nextAction(plan: Steps, run: Run): Action {
  const step = firstUnfinished(plan, run);
  // Nothing is published or concluded on evidence about an earlier commit.
  const stale = !step || publishes(step) ? staleStep(plan, run) : undefined;
  if (stale) return { type: "recheck", step: stale };
  if (!step) return { type: "conclude" };
  return { type: progressOf(run, step).status === "pending" ? "begin" : "continue", step };
}

function firstUnfinished(plan: Steps, run: Run): Placed<Step> | undefined {
  return stepsThatAre(plan, run, "pending", "running")[0];
}

export function stepsThatAre(
  { steps }: Steps,
  run: Run,
  ...statuses: StepProgress["status"][]
): Placed<Step>[] {
  return steps
    .map((step, index) => ({ ...step, index }))
    .filter((step) => statuses.includes(progressOf(run, step).status));
}

/** Whether the run is about to publish or end. One that only read, such as a retro, leaves a person's edits alone. */
export function isHandingOver(plan: Steps, run: Run): boolean {
  const step = firstUnfinished(plan, run);
  if (step) return publishes(step);
  const workedOnCode = (done: Placed<Step>) =>
    traitsOf(done).evidence !== "none" || progressOf(run, done).from !== run.head;
  return !run.inPlace && stepsThatAre(plan, run, "done").some(workedOnCode);
}

/** The last of these steps with a role that can be asked for changes. */
export function lastAuthor(steps: Placed<Step>[]): Placed<Step> | undefined {
  return steps.findLast((step) => traitsOf(step).roles.length > 0);
}

/** Sends the run's note to the last role that worked, whatever its condition says by now. What followed runs again. */
export function backToAuthor(plan: Steps, run: Run, before = plan.steps.length): RunChange | undefined {
  const author = lastAuthor(stepsThatAre(plan, run, "done").filter(({ index }) => index < before));
  return author && reopen(plan, author, () => true);
}

/** What a resume reopens: a message needs a role to hear it, and a finished run's branch may have been edited. */
export function reopenOnResume(plan: Steps, run: Run): RunChange | undefined {
  const next = firstUnfinished(plan, run);
  const finished = succeeded(run.ending?.outcome);
  if (asksForChanges(run)) {
    const takesNote = next && (traitsOf(next).roles.length > 0 || traitsOf(next).awaitsApproval);
    return takesNote && !finished ? undefined : backToAuthor(plan, run);
  }
  const verifying = finished && stepsThatAre(plan, run, "done").findLast(verifies);
  return verifying ? reopen(plan, verifying, publishes) : undefined;
}

function reopen({ steps }: Steps, { index }: Placed<Step>, redoes: (later: Step) => boolean): RunChange {
  const redo = steps.flatMap((step, at) => (at > index && redoes(step) ? at : []));
  return { type: "step-reopened", index, redo };
}

function staleStep(plan: Steps, run: Run): Placed<Step> | undefined {
  const done = stepsThatAre(plan, run, "done");
  const verifying = done.findLast((step) => traitsOf(step).evidence === "review") ?? done.findLast(verifies);
  const lastRoundOf = ({ index }: Placed<Step>) => run.rounds.findLast(({ step }) => step === index);
  const last = run.rounds.at(-1);
  if (verifying && [last, lastRoundOf(verifying)].some((round) => round?.commit !== run.head))
    return verifying;
  if (verifying && last?.result === "approved" && lacksEvidence(last)) return verifying;
  // A check or a review that came before the work was about the starting point, and is not repeated.
  const work = done.findLast(
    (step) => traitsOf(step).edits === "role" && (!verifying || step.index <= verifying.index),
  );
  return done.find((step) => {
    const review = traitsOf(step).evidence === "review" ? lastRoundOf(step) : undefined;
    const judged = (review ?? progressOf(run, step).check)?.commit ?? run.head;
    return step.index > (work?.index ?? -1) && judged !== run.head;
  });
}
