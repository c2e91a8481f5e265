import { statSync } from "node:fs";
import { documentPath, WORK_FOLDER } from "../../platform/paths.js";
import { halt } from "../../runs/halt.js";
import type { Run } from "../../runs/schema.js";
import { parseDuration } from "../../text/duration.js";
import type { ActiveRun } from "../active-run.js";
import { revertPlanning, snapshotDocuments } from "../documents.js";
import { judges, roleIn } from "../plan/plan.js";
import { writesCode } from "../plan/roles.js";
import { approveStep } from "./approve.js";
import type { Current } from "./current.js";
import { ralph } from "./ralph/loop.js";
import { isAttended, roleStep } from "./role.js";
import { checkStep, runStep } from "./shell.js";

/** Runs one step, or the rest of it, within its own limits. "back" asks for the last role again. */
export async function perform(run: ActiveRun, step: Current): Promise<"back" | undefined> {
  const { state, clock } = run;
  const { progress } = step;
  if (progress.status !== "running") {
    // Edits that are already there belong before this step, where a rewind leaves them alone.
    const inherited = state.id !== state.sandbox.name && changesCode(run, step);
    if (step.kind !== "approve" && (step.index > 0 || inherited)) await run.commit();
    snapshotDocuments(state.sandbox.worktree, run.snapshotPath(`step-${step.index}`));
    Object.assign(progress, { status: "running", from: state.head, fromMs: clock.workedMs });
  } else if (progress.tookMs !== undefined) progress.fromMs = clock.workedMs - progress.tookMs;
  progress.tookMs = undefined;
  // After a kill, what the step had half done must not pass for what it began with.
  run.save();
  const limitMs = state.liftedStepLimits.includes("maxTimeMs")
    ? undefined
    : parseDuration(step.maxTime ?? "");
  const release = clock.limit((progress.fromMs ?? 0) + (limitMs ?? Number.POSITIVE_INFINITY), () =>
    run.abort(
      halt(
        "paused",
        "time-limit",
        `The time limit of ${step.maxTime} for the step "${step.name}" was reached.`,
      ),
    ),
  );
  try {
    if ((await dispatch(run, step)) === "back") return "back";
  } finally {
    release();
  }
  if (progress.status === "skipped") return undefined;
  const missing = step.produces.filter((name) => !isWrittenInRun(state, name));
  if (missing.length > 0) {
    throw halt(
      "failed",
      "document-missing",
      `The step "${step.name}" did not write ${missing.map((name) => `${WORK_FOLDER}/${name}`).join(", ")}.`,
    );
  }
  keepAgreement(run, step);
  const tookMs = clock.workedMs - (progress.fromMs ?? 0);
  Object.assign(progress, { status: "done", documents: step.produces, tookMs });
  return undefined;
}

function changesCode({ plan }: ActiveRun, step: Current): boolean {
  return step.kind !== "role" || writesCode(roleIn(plan, step.role));
}

/** What an earlier run left in the sandbox does not show that this step did its work. */
function isWrittenInRun({ sandbox, createdAt }: Run, name: string): boolean {
  const file = statSync(documentPath(sandbox.worktree, name), { throwIfNoEntry: false });
  // Some file systems round a file's time down to the second.
  return !!file?.size && file.ctimeMs >= Date.parse(createdAt) - (file.ctimeMs % 1000 === 0 ? 2000 : 0);
}

/** A later step must not judge the code by documents that its unattended author has rewritten. */
function keepAgreement(run: ActiveRun, step: Current): void {
  const { state, plan } = run;
  const unattended = step.kind === "ralph" || (step.kind === "role" && !isAttended(step, run.attended));
  const judgedLater = judges({ steps: plan.steps.slice(step.index + 1) });
  if (!unattended || !judgedLater || state.head === step.progress.from) return;
  const snapshot = run.snapshotPath(`step-${step.index}`);
  for (const name of revertPlanning(snapshot, state.sandbox.worktree, step.produces))
    run.emit(
      "warn",
      `${name} is back as it was agreed; what "${step.name}" made of it is in edited-${name}.`,
    );
}

function dispatch(run: ActiveRun, step: Current): Promise<unknown> {
  switch (step.kind) {
    case "role":
      return roleStep(run, step);
    case "ralph":
      return ralph(run, step);
    case "run":
      return runStep(run, step);
    case "check":
      return checkStep(run, step);
    case "approve":
      return approveStep(run, step);
    case "pr":
      return run.hooks.prStep(run, step);
  }
}
