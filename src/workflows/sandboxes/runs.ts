import { statSync } from "node:fs";
import * as z from "zod";
import { OUTCOMES, succeeded } from "../../evidence/outcome.js";
import { AnswerCache } from "../../platform/answer-cache.js";
import type { Repository } from "../../platform/repository.js";
import { costOf, type Run } from "../../runs/schema.js";
import { loadRun, readRuns, runPath } from "../../runs/store.js";
import type { Sandbox } from "../../sandbox/record.js";

const briefSchema = z.object({
  id: z.string(),
  title: z.string(),
  createdAt: z.string(),
  worktree: z.string(),
  inPlace: z.boolean(),
  head: z.string(),
  outcome: z.enum(OUTCOMES).optional(),
  costUsd: z.number(),
  /** The most that it did with the sandbox's code. */
  effect: z.enum(["judged", "changed", "none", "looked-back"]),
});

export const LOOKING_BACK = ["retro", "distill", "distill-impl"];

/** What a sandbox needs to know of a run. */
export type RunBrief = z.infer<typeof briefSchema>;

/** Every run, newest first. Only those that changed since the last call are read. */
export function briefRuns(repository: Repository) {
  const memo = new AnswerCache(repository, "runs", briefSchema);
  const found = readRuns(repository, (id) => {
    const key = `${id} ${stampOf(runPath(repository, id, "run.json"))}`;
    return memo.recall(key) ?? memo.keep(key, briefOf(loadRun(repository, id)));
  });
  memo.save();
  return found;
}

/** A sandbox's own runs: not those of an earlier sandbox of its name, nor those that took it for a checkout. */
export function runsIn(sandbox: Sandbox, runs: readonly RunBrief[]): RunBrief[] {
  return runs.filter(
    ({ worktree, inPlace, createdAt }) =>
      worktree === sandbox.worktree && !inPlace && createdAt >= sandbox.createdAt,
  );
}

/**
 * Of a sandbox's runs, the one that speaks for its work. A run that changed nothing hides no success, and one
 * that judged nothing hides no failure of the last that did.
 */
export function decidingRun(runs: readonly RunBrief[]): RunBrief | undefined {
  const latest = (...effects: RunBrief["effect"][]) => runs.find(({ effect }) => effects.includes(effect));
  const [newest, working] = [latest("judged", "changed", "none"), latest("judged", "changed")];
  return (
    [newest, working, latest("judged")].find((run) => run && !succeeded(run.outcome)) ?? working ?? newest
  );
}

export function loadRunsIn(repository: Repository, sandbox: Sandbox): Run[] {
  return runsIn(sandbox, briefRuns(repository).runs).map(({ id }) => loadRun(repository, id));
}

function briefOf(run: Run): RunBrief {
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

function effectOf({ composition, rounds, steps, head }: Run): RunBrief["effect"] {
  if (rounds.length > 0) return "judged";
  if (LOOKING_BACK.includes(composition)) return "looked-back";
  return (steps[0]?.from ?? head) === head ? "none" : "changed";
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    // An unreadable file is reported later, when the run is loaded.
    return "";
  }
}
