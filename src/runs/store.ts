import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../platform/folders.js";
import type { Repository } from "../platform/repository.js";
import { readState } from "../platform/state.js";
import { CstError } from "../text/errors.js";
import { pickByPrefix } from "../text/pick-by-prefix.js";
import { runPath } from "./paths.js";
import { type Run, runSchema } from "./schema.js";

export function runIds(repository: Repository): string[] {
  return listFolder(join(repository.stateDir, "runs"));
}

export function loadRun(repository: Repository, id: string): Run {
  const path = runPath(repository, id, "run.json");
  const run = readState(path, runSchema);
  if (run) return run;
  if (existsSync(`${path}.damaged`)) {
    throw new CstError(
      "state-damaged",
      `The state of run ${id} is damaged and was set aside as ${path}.damaged.`,
      `Its work is still in its sandbox: cst sandbox status ${id}`,
    );
  }
  throw new CstError(
    "run-missing",
    `Run ${id} was stopped before it began.`,
    "Start it again with cst compose.",
  );
}

/** Every run, newest first. One that cannot be read is reported and hides no other. */
export function listRuns(repository: Repository) {
  return readRuns(repository, (id) => loadRun(repository, id));
}

/** `listRuns`, for a caller that reads each run in its own way. `damaged` are the ids behind `problems`. */
export function readRuns<T extends Pick<Run, "createdAt">>(repository: Repository, read: (id: string) => T) {
  const runs: T[] = [];
  const problems: string[] = [];
  const damaged: string[] = [];
  for (const id of runIds(repository)) {
    try {
      runs.push(read(id));
    } catch (error) {
      if (!(error instanceof CstError)) throw error;
      if (error.code === "run-missing") continue;
      problems.push(error.message);
      damaged.push(id);
    }
  }
  return { runs: runs.sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1)), problems, damaged };
}

/**
 * The run that `query` names by id or branch; without one, the newest that `wanted` accepts, else the newest.
 * Someone who stands in a sandbox means one of its runs.
 */
export function findRun(repository: Repository, query: string | undefined, wanted = (_: Run) => true): Run {
  if (query !== undefined) {
    return loadRun(
      repository,
      pickByPrefix(query.replace(/^cst\//, ""), runIds(repository), "run", "cst compose list"),
    );
  }
  const { runs: all, problems } = listRuns(repository);
  const here = all.filter(({ inPlace, sandbox }) => !inPlace && sandbox.worktree === repository.root);
  const runs = here.length > 0 ? here : all;
  const run = runs.find(wanted) ?? runs[0];
  if (run) return run;
  throw new CstError(
    "run-missing",
    problems[0] ?? "This repository has no runs yet.",
    'Start one: cst compose "<task>"',
  );
}
