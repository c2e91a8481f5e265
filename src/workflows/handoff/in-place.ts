import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { checkpointHandoff, updateHandoff } from "../../handoff/store.js";
import { changedFiles, containsCommit } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { resolveCommit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { recallSkills } from "../../skills/recall.js";
import { recordUse } from "../../skills/use.js";
import { usageError } from "../../text/errors.js";
import { sections } from "../../text/markdown.js";
import { checkoutAsBase } from "./checkout.js";
import { withHandoffLock } from "./lock.js";
import { fileList } from "./progress.js";
import { requireBug, requireRootCause } from "./save.js";
import { debugTask } from "./task.js";

/** Takes a diagnosis that a person, or their own conversation, wrote into the handoff. */
export function adoptDiagnosis(repository: Repository) {
  return withHandoffLock(repository, "diagnose", (handoff) => {
    requireRootCause(handoff, "The handoff has no root cause to record.");
    return handoffProgress(updateHandoff(handoff.root, "diagnose", { fields: { run: null } }));
  });
}

/** Begins a fix in the checkout itself, which `cst verify` will check against this moment's files and scope. */
export function beginInPlace(repository: Repository) {
  return withHandoffLock(repository, "debug", async (handoff) => {
    requireBug(handoff);
    const { root, fields, status } = handoff;
    const config = loadConfig(root);
    const now = await checkoutAsBase(repository);
    const underWay = status === "debug-in-progress";
    const earlier = fields.base && (await resolveCommit(root, fields.base));
    // What a blocked attempt left in the checkout is part of the work, and has to be verified with it.
    const keepsBase = earlier && (underWay || (await containsCommit(root, earlier, now.head)));
    const saved = (underWay && fields.saved) || checkpointHandoff(repository).id;
    updateHandoff(root, "debug", {
      fields: { saved, base: keepsBase ? earlier : now.commit, run: null, verified: null },
    });
    const skills = recallSkills({ root, query: handoff.sections.bug, config });
    const used = skills.matches.map(({ id }) => id);
    await recordUse(repository, used);
    const brief = sections({ Task: debugTask(root, handoff, config), Skills: skills.text });
    return { ...handoffProgress(readHandoff(root)), brief };
  });
}

/** Gives a fix up, with the question that a new diagnosis has to answer. */
export function handBack(repository: Repository, question: string) {
  if (!question.trim()) throw usageError("--blocked is empty.", "Give the question that stops the fix.");
  return withHandoffLock(repository, "block", async ({ root, fields }) => {
    const base = fields.base && (await resolveCommit(root, fields.base));
    const changed =
      base && fileList(await changedFiles(root, base, (await checkoutAsBase(repository)).commit));
    checkpointHandoff(repository);
    return handoffProgress(updateHandoff(root, "block", { replace: { question, changed } }));
  });
}
