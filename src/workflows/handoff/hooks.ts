import { existsSync } from "node:fs";
import type { ActiveRun } from "../../engine/active-run.js";
import type { Amendment, OpenedRun } from "../../engine/hooks.js";
import { writesCode } from "../../engine/plan/roles.js";
import { verifies } from "../../engine/steps/registry.js";
import { succeeded } from "../../evidence/outcome.js";
import type { Ending } from "../../runs/schema.js";
import { messageOf } from "../../text/errors.js";
import { linkedHandoff, recordDiagnosis, recordFix, resumeHandoff } from "./linked-run.js";
import { leaveHandoff, readTakeover } from "./takeover.js";

/** Before a run goes on: what the user wrote in its handoff meanwhile becomes its note. */
export function pickUpHandoff(run: OpenedRun): Amendment {
  const { repository, plan, state } = run;
  const handoff = linkedHandoff(state);
  const fromSandbox = ownsSandboxHandoff(run) ? readTakeover(repository, plan, state) : undefined;
  return {
    ...fromSandbox,
    ...(handoff && resumeHandoff(handoff, { ...plan, ...fromSandbox?.terms }, run.recorder)),
  };
}

/** As a run ends: moves the checkout's handoff that it works for, or leaves one in its sandbox. */
export async function writeHandoffAtEnd(run: ActiveRun, ending: Ending): Promise<Ending> {
  const { plan, state } = run;
  const repository = existsSync(state.checkout)
    ? { ...run.repository, root: state.checkout }
    : run.repository;
  const handoff = linkedHandoff(state);
  try {
    if (handoff && state.inPlace) return recordDiagnosis(repository, handoff, run, ending);
    if (handoff) return await recordFix(repository, plan, state, ending);
    const hasBegun =
      state.rounds.some(({ commit }) => commit) || state.calls.some(({ spend }) => spend.requests > 0);
    const isLeftOpen = hasBegun && !succeeded(ending.outcome) && ending.code !== "sandbox-live";
    if (ownsSandboxHandoff(run) && isLeftOpen && existsSync(state.sandbox.worktree)) {
      const path = await leaveHandoff(repository, plan, state, ending);
      run.emit("info", `To take over, edit the sandbox and add notes to ${path}`);
    }
    return ending;
  } catch (error) {
    const reason = `The handoff could not be written: ${messageOf(error)}`;
    const hint = "Correct the handoff, then resume; no model is called again.";
    if (handoff && succeeded(ending.outcome))
      return { outcome: "failed", code: "handoff-unwritten", reason, hint };
    run.emit("warn", reason);
    return ending;
  }
}

/** A run that only visits a sandbox leaves its handoff alone, unless an agent could write it with nobody watching. */
function ownsSandboxHandoff({ plan, state, frontend }: OpenedRun | ActiveRun): boolean {
  const writes = Object.values(plan.roles).some(writesCode);
  return (
    !state.inPlace &&
    (plan.steps.some(verifies) || state.sandbox.name === state.id || (writes && !frontend.person))
  );
}
