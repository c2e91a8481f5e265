import { isDeepStrictEqual } from "node:util";
import type { HandoffEvent } from "../../core/handoff-status.js";
import type { Frontend } from "../../engine/frontend.js";
import { loadPlan } from "../../engine/plan/plan.js";
import type { RunOptions, StartRequest } from "../../engine/setup/new-run.js";
import type { HandoffEdit } from "../../handoff/format/write.js";
import type { Handoff } from "../../handoff/read.js";
import { checkpointHandoff, updateHandoff } from "../../handoff/store.js";
import { loadConfig } from "../../platform/config/load.js";
import type { Repository } from "../../platform/repository.js";
import type { Run } from "../../runs/schema.js";
import { runIds } from "../../runs/store.js";
import { loadSandbox } from "../../sandbox/record.js";
import { resumeRun, startRun } from "../runs.js";
import { checkoutAsSeed } from "./checkout.js";
import { linkedRun, withHandoffLock } from "./lock.js";
import { requireBug } from "./save.js";
import { debugTask, diagnosisTask, outOfScope } from "./task.js";

export interface HandoffRunRequest extends RunOptions {
  /** An answer or more guidance. */
  message?: string;
  /** Starts a new run where an unfinished one could go on. */
  fresh?: boolean;
}

/** Has the bug diagnosed, or the task planned, by a role that only reads. The engine writes the answer back. */
export function diagnose(
  repository: Repository,
  composition: "suggest" | "flow",
  { message, fresh, ...options }: HandoffRunRequest,
  frontend: Frontend,
): Promise<Run> {
  return withHandoffLock(repository, "suggest", (found) => {
    requireBug(found);
    const handoff = withNote(found, message);
    const task = diagnosisTask(handoff);
    const earlier = linkedRun(repository, handoff);
    if (!fresh && earlier?.inPlace && loadPlan(repository, earlier.id).task === task)
      return resumeRun(repository, earlier.id, options, frontend);
    const request = { ...options, composition, task, subject: handoff.sections.bug, inPlace: true };
    return startLinked(repository, handoff, "suggest", request, frontend);
  });
}

/** Runs the ralph loop within the handoff's scope, in a sandbox seeded from the checkout as it stands. */
export function debug(
  repository: Repository,
  { message, fresh, checks, ...options }: HandoffRunRequest & { checks?: string[] },
  frontend: Frontend,
): Promise<Run> {
  return withHandoffLock(repository, "debug", async (found) => {
    requireBug(found);
    const earlier = !fresh && found.status === "debug-in-progress" && linkedRun(repository, found);
    if (earlier && canGoOn(repository, earlier, checks))
      return resumeRun(repository, earlier.id, { ...options, message }, frontend);
    const { root } = repository;
    const config = loadConfig(root);
    const { base, warning } = await checkoutAsSeed(repository);
    const handoff = withNote(found, message);
    const request = {
      ...options,
      composition: "debug",
      checks,
      base,
      task: debugTask(root, handoff, config),
      subject: handoff.sections.bug,
      protect: outOfScope(root, handoff, config),
    };
    const fields = { saved: checkpointHandoff(repository).id, base: null, verified: null };
    const onReady: Frontend["onReady"] = (run) => {
      if (warning) frontend.onEvent({ at: new Date().toISOString(), type: "warn", text: warning }, run);
      frontend.onReady?.(run);
    };
    return startLinked(repository, handoff, "debug", request, { ...frontend, onReady }, fields);
  });
}

function canGoOn(repository: Repository, run: Run, checks: string[] | undefined): boolean {
  return (
    !run.inPlace &&
    run.ending?.outcome !== "done" &&
    loadSandbox(repository, run.sandbox.name) !== undefined &&
    (!checks || isDeepStrictEqual(checks, loadPlan(repository, run.id).checks))
  );
}

/** In the handoff, what the user said outlives the run that heard it. */
function withNote(handoff: Handoff, message: string | undefined): Handoff {
  const notes = `The user says: ${message}`;
  if (!message || handoff.sections.notes.endsWith(notes)) return handoff;
  return updateHandoff(handoff.root, undefined, { append: { notes } });
}

/** Starts a run, and names it in the handoff as soon as it has an id. A set-up fault puts the handoff back. */
async function startLinked(
  repository: Repository,
  before: Handoff,
  event: HandoffEvent,
  request: StartRequest,
  frontend: Frontend,
  fields: HandoffEdit["fields"] = {},
): Promise<Run> {
  let id: string | undefined;
  const onEvent: Frontend["onEvent"] = (happened, run) => {
    if (id === undefined) {
      id = run.id;
      updateHandoff(before.root, event, { fields: { ...fields, run: id } });
    }
    frontend.onEvent(happened, run);
  };
  try {
    return await startRun(repository, request, { ...frontend, onEvent });
  } catch (error) {
    if (id !== undefined && !runIds(repository).includes(id)) {
      const cleared = Object.fromEntries(Object.keys({ ...fields, run: id }).map((name) => [name, null]));
      const { branch: _, ...earlier } = before.fields;
      updateHandoff(before.root, undefined, { status: before.status, fields: { ...cleared, ...earlier } });
    }
    throw error;
  }
}
