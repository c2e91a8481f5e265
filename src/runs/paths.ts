import { join } from "node:path";
import type { Repository } from "../platform/repository.js";

// Apart from store.ts, so that a command which only takes a lock does not load the schema of a run.

/** A path in a run's folder. */
export function runPath(repository: Repository, id: string, ...parts: string[]): string {
  return join(repository.stateDir, "runs", id, ...parts);
}

/** Where the documents are kept as they were before a step or a round. */
export function snapshotPath(
  repository: Repository,
  id: string,
  moment: `${"step" | "round"}-${number}`,
): string {
  return runPath(repository, id, "before", moment);
}
