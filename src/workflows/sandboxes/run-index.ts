import * as z from "zod";
import { OUTCOMES, succeeded } from "../../evidence/outcome.js";
import { AnswerCache } from "../../platform/answer-cache.js";
import { statsOf } from "../../platform/real-path.js";
import type { Repository } from "../../platform/repository.js";
import { runPath } from "../../runs/paths.js";
import { costOf, type Run } from "../../runs/schema.js";
import { loadRun, readRuns } from "../../runs/store.js";
import type { Sandbox } from "../../sandbox/record.js";

const entrySchema = z.object({
  id: z.string(),
  title: z.string(),
  createdAt: z.string(),
  worktree: z.string(),
  inPlace: z.boolean(),
  head: z.string(),
  outcome: z.enum(OUTCOMES).optional(),
  costUsd: z.number(),
  /** `judged` ran rounds of checks, `changed` only moved the branch, `looked-back` is a retro or distill. */
  effect: z.enum(["judged", "changed", "none", "looked-back"]),
});

/** These read a sandbox's work to write about it, and so say nothing of whether it is finished. */
export const RETROSPECTIVE_COMPOSITIONS = ["retro", "distill", "distill-impl"];

/**
 * The few fields of a `Run` that listing and locking sandboxes need, cached in one file. Loading and validating
 * every run.json would make `cst sandbox list` slower with each run. It is only an index: anything else calls
 * `loadRun`.
 */
export type IndexedRun = z.infer<typeof entrySchema>;

/** Every run, newest first. Only those that changed since the last call are read. */
export function indexRuns(repository: Repository) {
  const cache = new AnswerCache(repository, "runs", entrySchema);
  const found = readRuns(repository, (id) => {
    const key = `${id} ${stampOf(runPath(repository, id, "run.json"))}`;
    return cache.recall(key) ?? cache.keep(key, entryOf(loadRun(repository, id)));
  });
  cache.save();
  return found;
}

/** A sandbox's runs: not those of an earlier one of its name, nor those run in place in its folder. */
export function runsOfSandbox(sandbox: Sandbox, runs: readonly IndexedRun[]): IndexedRun[] {
  return runs.filter(
    ({ worktree, inPlace, createdAt }) =>
      worktree === sandbox.worktree && !inPlace && createdAt >= sandbox.createdAt,
  );
}

/**
 * The run whose outcome is the sandbox's state. A later run that changed nothing does not hide a success, and a
 * later run without checks does not hide a failure.
 */
export function decidingRun(runs: readonly IndexedRun[]): IndexedRun | undefined {
  const latest = (...effects: IndexedRun["effect"][]) => runs.find(({ effect }) => effects.includes(effect));
  const [newest, working] = [latest("judged", "changed", "none"), latest("judged", "changed")];
  return (
    [newest, working, latest("judged")].find((run) => run && !succeeded(run.outcome)) ?? working ?? newest
  );
}

export function loadRunsIn(repository: Repository, sandbox: Sandbox): Run[] {
  return runsOfSandbox(sandbox, indexRuns(repository).runs).map(({ id }) => loadRun(repository, id));
}

function entryOf(run: Run): IndexedRun {
  const { id, title, createdAt, sandbox, inPlace = false, head, ending, calls } = run;
  return {
    id,
    title,
    createdAt,
    worktree: sandbox.worktree,
    inPlace,
    head,
    outcome: ending?.outcome,
    costUsd: costOf(calls),
    effect: effectOf(run),
  };
}

function effectOf({ composition, rounds, steps, head }: Run): IndexedRun["effect"] {
  if (rounds.length > 0) return "judged";
  if (RETROSPECTIVE_COMPOSITIONS.includes(composition)) return "looked-back";
  return (steps[0]?.from ?? head) === head ? "none" : "changed";
}

function stampOf(path: string): string {
  // An unreadable file is reported later, when the run is loaded.
  const stats = statsOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
}
