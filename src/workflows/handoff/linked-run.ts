import { isDeepStrictEqual } from "node:util";
import { allows, STATES } from "../../core/handoff-status.js";
import type { Amendment } from "../../engine/hooks.js";
import type { Plan } from "../../engine/plan/plan.js";
import { protectedAmong } from "../../evidence/gates/protected-paths.js";
import { type EndingCode, succeeded } from "../../evidence/outcome.js";
import { type Handoff, readHandoff } from "../../handoff/read.js";
import { checkpointHandoff, updateHandoff } from "../../handoff/store.js";
import { changedFiles } from "../../platform/commits.js";
import type { Repository } from "../../platform/repository.js";
import type { RunRecorder } from "../../runs/recorder.js";
import type { Ending, Run } from "../../runs/schema.js";
import { asLines, someOf } from "../../text/text.js";
import { diagnosisEdit } from "./diagnosis.js";
import { attempts, fileList, obstacles } from "./progress.js";
import { debugTask, outOfScope, withoutHistory } from "./task.js";

/** Failures of the attempt itself. After any other, such as an outage, the same run can simply go on. */
const DEAD_ENDS: EndingCode[] = ["round-limit", "stalled", "no-change", "not-approved", "check-failed"];

/** The checkout's handoff, if it still names this run as the one that may move it. */
export function linkedHandoff(state: Run): Handoff | undefined {
  const handoff = readHandoff(state.checkout);
  return handoff.fields.run === state.id ? handoff : undefined;
}

/** Moves the handoff for a run that resumes. Gives a note for the developer if the user has changed its terms. */
export function resumeHandoff(handoff: Handoff, plan: Plan, recorder: RunRecorder): Amendment | undefined {
  const { state } = recorder;
  const { root } = handoff;
  if (state.inPlace) return void updateHandoff(root, "suggest");
  updateHandoff(root, "resume");
  const task = debugTask(root, handoff, plan.config);
  const protect = outOfScope(root, handoff, plan.config);
  if (withoutHistory(task) === withoutHistory(plan.task) && isDeepStrictEqual(protect, plan.protect))
    return undefined;
  for (const { number, verification: old } of state.rounds) {
    const verification = old && {
      ...old,
      protectedPaths: protectedAmong(old.protectedPaths, protect, plan.config.protect),
    };
    recorder.stage({ type: "round-updated", number, fields: { verification } });
  }
  const note = "I have changed the task or its scope. Read it again, and make the work fit.";
  return { note, terms: { task, protect } };
}

/** Writes what a diagnosis found into the handoff. */
export function recordDiagnosis(
  repository: Repository,
  handoff: Handoff,
  recorder: RunRecorder,
  ending: Ending,
): Ending {
  const { state } = recorder;
  const step = state.steps.findLast(({ answer }) => answer);
  if (ending.code === "question") {
    updateHandoff(handoff.root, undefined, { append: { notes: `Open question: ${step?.summary}` } });
    return { ...ending, next: 'cst handoff suggest --message "<your answer>"' };
  }
  if (!succeeded(ending.outcome)) return ending;
  const edit = diagnosisEdit(handoff, step?.answer);
  if (!edit) {
    if (step) recorder.stage({ type: "step-reopened", index: state.steps.indexOf(step), redo: [] });
    const reason = "The model gave no diagnosis.";
    return { outcome: "failed", code: "no-diagnosis", reason, next: "cst handoff suggest" };
  }
  if (handoff.sections.rootCause) checkpointHandoff(repository);
  const { status } = updateHandoff(handoff.root, "diagnose", { ...edit, fields: { run: null } });
  return { ...ending, reason: `The diagnosis is in ${handoff.path}`, next: STATES[status].next };
}

/** Writes what a fix came to into the handoff. Only a verified run completes it. */
export async function recordFix(repository: Repository, plan: Plan, state: Run, given: Ending) {
  const files = await changedFiles(repository.root, state.base.commit, state.head);
  const handoff = linkedHandoff(state);
  if (!handoff) return given;
  const { root, sections, status } = handoff;
  // The scope may have been narrowed while the run worked.
  const barred = protectedAmong(files, outOfScope(root, handoff, plan.config));
  const reason = `The handoff no longer allows changes to ${someOf(barred)}.`;
  const isOutOfScope = given.outcome === "verified" && barred.length > 0;
  const ending: Ending = isOutOfScope ? { outcome: "failed", code: "scope-changed", reason } : given;
  const blocked = ending.outcome === "blocked" || DEAD_ENDS.includes(ending.code);
  const event = ending.outcome === "verified" ? "verify" : blocked ? "block" : undefined;
  if (!event && !succeeded(ending.outcome)) return ending;

  if (sections.changed || sections.unresolved || sections.question) checkpointHandoff(repository);
  updateHandoff(root, event === "block" && !allows(status, event) ? undefined : event, {
    append: { attempted: attempts(state, sections.attempted) },
    replace: { changed: fileList(files), ...obstacles(state, ending) },
  });
  if (event === "verify") return { ...ending, next: STATES["debug-complete"].next };
  const hint = blocked && "The handoff has what was tried. For a new diagnosis: cst handoff suggest";
  return { ...ending, hint: asLines([ending.hint, hint]) || undefined };
}
