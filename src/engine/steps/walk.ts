import { halt } from "../../runs/halt.js";
import type { ActiveRun } from "../active-run.js";
import { backToAuthor, isHandingOver, nextAction, stepsThatAre } from "../next-action.js";
import { takeInLateChanges } from "../work/left-out.js";
import type { Placed } from "./kind.js";
import { performStep } from "./perform.js";
import { publishes, type Step, traitsOf } from "./registry.js";
import { conditionHolds } from "./shell.js";

/** For each step, how often later steps may make its evidence stale before the run gives up. */
const MOST_RECHECKS = 3;

/** Does `nextAction` until it says to conclude. A person may skip, go back or quit before each step. */
export async function walkSteps(run: ActiveRun): Promise<void> {
  const { plan, state } = run;
  const guided = plan.steps.filter((step) => !publishes(step)).length > 1;
  // A failed command is offered again on resume, so that the user can skip it.
  let failed = stepsThatAre(plan, state, "running").find(runsCommand)?.index;

  for (let rechecks = 0; ; ) {
    run.signal.throwIfAborted();
    if (isHandingOver(plan, state)) await takeInLateChanges(run);
    const action = nextAction(plan, state);
    if (action.type === "conclude") return;
    const { step } = action;
    const { index, name } = step;
    if (action.type === "recheck") {
      if (++rechecks > MOST_RECHECKS * plan.steps.length)
        throw halt("failed", "unproven", "The steps keep changing the work after it is checked.");
      run.emit("info", `The branch changed after "${name}", which runs again.`);
      run.record({ type: "step-reopened", index, redo: [] });
      continue;
    }
    const fresh = action.type === "begin";
    const choice =
      guided && (fresh || index === failed)
        ? await run.offer((person, signal) => person.beforeStep(state, index, signal))
        : "next";
    if (choice === "quit") throw halt("paused", "quit", `You stopped before the step "${name}".`);
    if (choice === "previous") {
      run.record({ type: "step-requeued", index: index - 1 });
      continue;
    }
    if (index === failed) failed = undefined;
    if (choice === "skip" || (fresh && !(await conditionHolds(run, step)))) {
      run.emit("info", `Skipped "${name}"${choice === "skip" ? "" : ": its condition does not hold"}.`);
      run.record({ type: "step-skipped", index, waived: choice === "skip" });
      continue;
    }
    if (guided) run.emit("step", `step ${index + 1}/${plan.steps.length}: ${name}`);
    if ((await performStep(run, step)) === "back") askForChanges(run, step);
  }
}

function runsCommand(step: Step): boolean {
  const { edits, evidence } = traitsOf(step);
  return edits === "command" || evidence === "command";
}

function askForChanges(run: ActiveRun, { index }: Placed<Step>): void {
  const back = backToAuthor(run.plan, run.state, index);
  if (!back) run.emit("warn", "No role has worked before this step, so there is nobody to make that change.");
  run.record({ type: "step-requeued", index }, back ?? { type: "note-dropped" });
}
