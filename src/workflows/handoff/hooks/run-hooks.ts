import { existsSync } from "node:fs";
import type { ActiveRun } from "../../../engine/active-run.js";
import { judges, type Plan, savePlan } from "../../../engine/plan/plan.js";
import { writesCode } from "../../../engine/plan/roles.js";
import { succeeded } from "../../../evidence/outcome.js";
import type { Repository } from "../../../platform/repository.js";
import { addNote } from "../../../runs/note.js";
import type { Ending, Run } from "../../../runs/schema.js";
import { saveRun } from "../../../runs/store.js";
import { messageOf } from "../../../text/errors.js";
import { handoffOf, recordDiagnosis, recordFix, reenter } from "./checkout.js";
import { leaveHandoff, takeBack } from "./sandbox.js";

/** Before a run goes on: what the user wrote in its handoff meanwhile becomes its note. */
export function pickUpHandoff(repository: Repository, plan: Plan, state: Run, attended: boolean): void {
  const handoff = handoffOf(state);
  const returned = keepsOwn(plan, state, attended) ? takeBack(repository, plan, state) : undefined;
  const note = (handoff && reenter(handoff, plan, state)) || returned?.note;
  if (note) {
    addNote(state, note);
    // The note first: a plan saved without it would never be judged again.
    saveRun(repository, state);
    savePlan(repository, state.id, plan);
  }
  returned?.release();
}

/** After a run has ended: moves the checkout's handoff that it works for, or leaves one in its sandbox. */
export async function settleHandoff(run: ActiveRun, ending: Ending): Promise<Ending> {
  const { plan, state } = run;
  const repository = {
    ...run.repository,
    root: existsSync(state.checkout) ? state.checkout : run.repository.root,
  };
  const handoff = handoffOf(state);
  try {
    if (handoff && state.inPlace) return recordDiagnosis(repository, handoff, state, ending);
    if (handoff) return await recordFix(repository, plan, state, ending);
    const hasBegun =
      state.rounds.some(({ commit }) => commit) || state.calls.some(({ spend }) => spend.requests > 0);
    if (
      keepsOwn(plan, state, run.attended) &&
      hasBegun &&
      !succeeded(ending.outcome) &&
      ending.code !== "sandbox-live" &&
      existsSync(state.sandbox.worktree)
    )
      run.emit(
        "info",
        `To take over, edit the sandbox and add notes to ${await leaveHandoff(repository, plan, state, ending)}`,
      );
    return ending;
  } catch (error) {
    const reason = `The handoff could not be written: ${messageOf(error)}`;
    if (handoff && succeeded(ending.outcome))
      return {
        outcome: "failed",
        code: "handoff-unwritten",
        reason,
        hint: "Correct the handoff, then resume; no model is called again.",
      };
    run.emit("warn", reason);
    return ending;
  }
}

/** A run that only visits a sandbox leaves its handoff alone, unless an agent could write it with nobody watching. */
function keepsOwn(plan: Plan, state: Run, attended: boolean): boolean {
  const writes = Object.values(plan.roles).some(writesCode);
  return !state.inPlace && (judges(plan) || state.sandbox.name === state.id || (writes && !attended));
}
