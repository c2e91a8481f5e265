import { join } from "node:path";
import { unusedPath } from "../../platform/files.js";
import { removeFile } from "../../platform/folders.js";
import type { Repository } from "../../platform/repository.js";
import { writeState } from "../../platform/state.js";
import { holdSandbox, ownRun } from "../../runs/liveness.js";
import { runPath, snapshotPath } from "../../runs/paths.js";
import { RunRecorder } from "../../runs/recorder.js";
import type { Run } from "../../runs/schema.js";
import { loadRun } from "../../runs/store.js";
import { newFiles } from "../../sandbox/commit.js";
import { keepCommit, startOfWork } from "../../sandbox/keep-commit.js";
import { keepFiles } from "../../sandbox/rescue.js";
import { relinkIfMoved, usableWorktree } from "../../sandbox/worktrees.js";
import { bothGiven, CstError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";
import { sandboxOf } from "../setup/place.js";
import { restoreDocuments, snapshotDocuments } from "../work/documents.js";
import { editsBefore, planUndo, undo } from "./undoing.js";

export interface RewindTarget {
  /** A step's name, or its number from 1. */
  step?: string;
  round?: number;
  /** Also takes back what is not the run's. */
  force?: boolean;
}

/** Returns a run and its files to before a step or a round; with no target, before the last. Costs still count. */
export function rewindRun(repository: Repository, id: string, target: RewindTarget) {
  return ownRun(repository, id, () => {
    const state = loadRun(repository, id);
    const moment = findMoment(state, target);
    return holdSandbox(repository, state.sandbox.name, async () => {
      relinkIfMoved(repository, state.sandbox.worktree);
      const worktree = usableWorktree(sandboxOf(repository, state));
      const undoing = await planUndo(repository, state, moment.commit, target.force ?? false);
      // First everything is made reachable, uncommitted edits and documents too.
      const short = undoing.everything.slice(0, 7);
      const undone = await keepCommit(repository, {
        commit: undoing.everything,
        ref: `refs/cst/undone/${id}/${short}`,
        start: await startOfWork(worktree, undoing.everything, state.sandbox.branch),
      });
      const archive = unusedPath(runPath(repository, id, "undone", short));
      await snapshotDocuments(worktree, archive);
      writeState(`${archive}/run.json`, state);
      await keepFiles(worktree, undoing.overwritten, `${archive}/ignored`);

      const visible = [...(await newFiles(worktree)), ...undoing.kept];
      await undo(worktree, undoing, moment.commit);
      const unignored = await archiveUnignored(worktree, new Set(visible), `${archive}/ignored`);
      await restoreDocuments(snapshotPath(repository, id, moment.snapshot), worktree);
      const { commit, index, number } = moment;
      const reason = `Rewound to before ${moment.name}.`;
      new RunRecorder(repository, state).record(
        // Edits by hand since that commit were kept or set aside.
        { type: "updated", fields: { editsByHand: await editsBefore(state, commit) } },
        { type: "rewound", index, number, commit, ending: { outcome: "paused", code: "rewound", reason } },
      );
      const { kept, setAside, overwritten } = undoing;
      return { state, undone, documents: archive, kept, setAside, overwritten, unignored };
    });
  });
}

/** Moves away the files that only an undone `.gitignore` line hid, such as a `.env`, which a resume would commit. */
async function archiveUnignored(worktree: string, visible: Set<string>, archive: string): Promise<string[]> {
  const files = (await newFiles(worktree)).filter((path) => !visible.has(path) && !path.endsWith("/"));
  await keepFiles(worktree, files, archive);
  for (const path of files) removeFile(join(worktree, path));
  return files;
}

function findMoment(state: Run, { step, round: number }: RewindTarget) {
  const refuse = (message: string, hint: string) => new CstError("usage", message, hint);
  if (state.inPlace)
    throw refuse(
      `Run ${state.id} worked in your own checkout, which cst does not reset.`,
      "Use git to undo its edits.",
    );
  if (step !== undefined && number !== undefined) throw bothGiven("--step", "--round");
  const started = state.steps.findLastIndex(({ from }) => from);
  const round =
    number === undefined
      ? state.rounds.findLast((last) => step === undefined && last.step === started)
      : state.rounds.find((each) => each.number === number);
  if (round) {
    const { number, from: commit, step: index } = round;
    return { name: `round ${number}`, commit, index, number, snapshot: `round-${number}` as const };
  }
  if (number !== undefined)
    throw refuse(`Run ${state.id} has no round ${number}.`, `It has had ${state.rounds.length}.`);
  const names = state.steps.map(({ name }) => name);
  const named = names.flatMap((name, at) =>
    at <= started && name.toLowerCase() === step?.toLowerCase() ? at : [],
  );
  if (named.length > 1)
    throw refuse(
      `Run ${state.id} has ${named.length} steps "${step}".`,
      `Give its number: ${named.map((at) => `--step ${at + 1}`).join(" or ")}`,
    );
  const index = step === undefined ? started : /^\d+$/.test(step) ? Number(step) - 1 : (named[0] ?? -1);
  const progress = state.steps[index];
  if (!progress?.from) {
    const list = names.slice(0, started + 1).map((name, at) => `${at + 1} ${name}`);
    throw refuse(
      `Run ${state.id} has not begun ${step === undefined ? "any step" : `a step "${step}"`}.`,
      `${didYouMean(step ?? "", names)}It has begun: ${list.join(", ") || "none"}`,
    );
  }
  const name = `the step "${progress.name}"`;
  return { name, commit: progress.from, index, number: undefined, snapshot: `step-${index}` as const };
}
