import { statSync } from "node:fs";
import { documentPath, WORK_FOLDER } from "../../platform/paths.js";
import { halt } from "../../runs/halt.js";
import type { Run } from "../../runs/schema.js";
import { parseDuration } from "../../text/duration.js";
import type { ActiveRun } from "../active-run.js";
import { needsBranch } from "../plan/plan.js";
import { revertPlanning, snapshotDocuments } from "../work/documents.js";
import { type Placed, progressOf, type StepResult } from "./kind.js";
import { type Step, stepKindOf, traitsOf, verifies } from "./registry.js";

/** Runs one step, or the rest of it, within its own limits. */
export async function performStep(run: ActiveRun, step: Placed<Step>): Promise<StepResult> {
  const { plan, state } = run;
  const { index } = step;
  if (progressOf(state, step).status !== "running") {
    // Edits that are already there belong before this step, where a rewind leaves them alone.
    const inherited = state.id !== state.sandbox.name && needsBranch(plan, step);
    if (!traitsOf(step).awaitsApproval && (index > 0 || inherited)) await run.commit();
    await snapshotDocuments(state.sandbox.worktree, run.snapshotPath(`step-${index}`));
  }
  // Saved now: after a kill, what the step had half done must not pass for what it began with.
  run.record({ type: "step-begun", index });
  const { runStep } = await stepKindOf(step).load();
  const release = limitTime(run, step);
  const result = await runStep(run, step).finally(release);
  if (result === "skipped") run.record({ type: "step-skipped", index });
  if (result !== "done") return result;
  const missing = step.produces.filter((name) => !isWrittenInRun(state, name));
  if (missing.length > 0) {
    throw halt(
      "failed",
      "document-missing",
      `The step "${step.name}" did not write ${missing.map((name) => `${WORK_FOLDER}/${name}`).join(", ")}.`,
    );
  }
  restoreAgreedDocuments(run, step);
  run.record({ type: "step-done", index, documents: step.produces });
  return result;
}

/** Gives a function that lifts the limit. */
function limitTime(run: ActiveRun, step: Placed<Step>): () => void {
  const { state, clock } = run;
  const limitMs = state.liftedStepLimits.includes("maxTimeMs")
    ? undefined
    : parseDuration(step.maxTime ?? "");
  const reason = `The time limit of ${step.maxTime} for the step "${step.name}" was reached.`;
  return clock.limit((progressOf(state, step).fromMs ?? 0) + (limitMs ?? Number.POSITIVE_INFINITY), () =>
    run.abort(halt("paused", "time-limit", reason)),
  );
}

/** What an earlier run left in the sandbox does not show that this step did its work. */
function isWrittenInRun({ sandbox, createdAt }: Run, name: string): boolean {
  const file = statSync(documentPath(sandbox.worktree, name), { throwIfNoEntry: false });
  // Some file systems round a file's time down to the second.
  return !!file?.size && file.ctimeMs >= Date.parse(createdAt) - (file.ctimeMs % 1000 === 0 ? 2000 : 0);
}

/** An unattended developer may rewrite spec.md to fit its code. A later review must get the agreed text. */
function restoreAgreedDocuments(run: ActiveRun, step: Placed<Step>): void {
  const { state, plan } = run;
  const { roles, interactive } = traitsOf(step);
  const unattended = roles.length > 0 && !(interactive && run.attended);
  const verifiedLater = plan.steps.slice(step.index + 1).some(verifies);
  if (!unattended || !verifiedLater || state.head === progressOf(state, step).from) return;
  const snapshot = run.snapshotPath(`step-${step.index}`);
  for (const name of revertPlanning(snapshot, state.sandbox.worktree, step.produces))
    run.emit(
      "warn",
      `${name} is back as it was agreed; what "${step.name}" made of it is in edited-${name}.`,
    );
}
