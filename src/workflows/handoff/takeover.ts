import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Amendment } from "../../engine/hooks.js";
import type { Plan } from "../../engine/plan/plan.js";
import { addedLines } from "../../handoff/format/added.js";
import { editHandoff } from "../../handoff/format/write.js";
import { HANDOFF_FILE, readHandoff } from "../../handoff/read.js";
import { newHandoff, replaceHandoff } from "../../handoff/store.js";
import { changedFiles } from "../../platform/commits.js";
import { writeAtomic } from "../../platform/files.js";
import { removeFile } from "../../platform/folders.js";
import { documentPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import type { Ending, Run } from "../../runs/schema.js";
import { clip } from "../../text/text.js";
import { attempts, fileList, obstacles } from "./progress.js";
import { mustNotTouchPatterns } from "./task.js";

const TASK_CHARACTERS = 20_000;

/**
 * Leaves a handoff in the sandbox of an unfinished run, and gives its path. Whatever an agent wrote there is
 * replaced, and a copy goes where no agent can write: all that differs from the copy later is a person's.
 */
export async function leaveHandoff(repository: Repository, plan: Plan, state: Run, ending: Ending) {
  const { worktree, branch } = state.sandbox;
  const path = documentPath(worktree, HANDOFF_FILE);
  const text = editHandoff(
    newHandoff(worktree, branch, {
      status: ending.outcome === "paused" ? "debug-in-progress" : "needs-suggest",
      bug: clip(plan.task, TASK_CHARACTERS),
      attempted: attempts({ ...state, rounds: state.rounds.slice(-20) }),
      changed: fileList(await changedFiles(repository.root, state.base.commit, state.head)),
      ...obstacles(state, ending),
    }),
    { fields: { keptBy: state.id } },
  );
  // An agent may have left a link here, or a pipe that reading would wait on for good.
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) removeFile(path);
  replaceHandoff({ ...repository, root: worktree }, text, "replaced");
  writeAtomic(copyPath(repository, state), text);
  return path;
}

/** What a person has added to a handoff that a run left in this sandbox. "Must not touch" can only protect more. */
export function readTakeover(repository: Repository, plan: Plan, state: Run): Amendment | undefined {
  const { worktree } = state.sandbox;
  const handoff = readHandoff(worktree);
  const left = readText(copyPath(repository, state));
  if (left === undefined) return undefined;
  const now = readText(handoff.path) ?? left;
  return {
    note: addedLines(left, now),
    terms: { protect: [...plan.protect, ...mustNotTouchPatterns(worktree, handoff)] },
    onSaved() {
      removeFile(copyPath(repository, state));
      if (now === left) removeFile(handoff.path);
      else replaceHandoff({ ...repository, root: worktree }, undefined, "replaced");
    },
  };
}

function copyPath({ stateDir }: Repository, { sandbox }: Run): string {
  return join(stateDir, "sandboxes", `${sandbox.name}.handoff.md`);
}
