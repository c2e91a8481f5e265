import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { succeeded } from "../../evidence/outcome.js";
import { unusedPath } from "../../platform/files.js";
import type { Repository } from "../../platform/repository.js";
import { isLive, ownRun } from "../../runs/liveness.js";
import { runPath } from "../../runs/paths.js";
import { runIds } from "../../runs/store.js";
import { removeTemporary } from "../../sandbox/confine/writable.js";
import { loadSandboxes, type Sandbox, saveSandbox, treePath, userSide } from "../../sandbox/record.js";
import { CstError, usageError } from "../../text/errors.js";
import { pickByPrefix } from "../../text/pick-by-prefix.js";
import { CheckTree } from "../../verify/check-tree.js";
import { ownSandbox } from "../sandboxes/locks.js";
import { decidingRun, type IndexedRun, indexRuns, runsOfSandbox } from "../sandboxes/run-index.js";
import { type Kept, keptFor } from "./clean-sandboxes.js";
import { type Removal, type RemoveOptions, removeSandbox } from "./remove-sandbox.js";

export interface CleanRunsOptions extends Pick<RemoveOptions, "force" | "dryRun"> {
  run?: string;
  all?: boolean;
  completed?: boolean;
  stale?: boolean;
}

/**
 * Moves runs to the archive. Cleaning the last run of a sandbox that a run made removes that sandbox too; if the
 * sandbox holds unmerged work, both stay.
 */
export async function cleanRuns(opened: Repository, options: CleanRunsOptions) {
  const repository = userSide(opened);
  const { runs, problems } = indexRuns(repository);
  const remaining = new Set(chooseRuns(repository, runs, options));
  const result = { runs: [] as string[], removed: [] as Removal[], kept: [] as Kept[], problems };
  const attempt = (name: string, work: () => Promise<void>) =>
    work().catch((error) => {
      if (options.run !== undefined) throw error;
      result.kept.push(keptFor(name, error));
    });
  const archive = (id: string) =>
    attempt(id, async () => {
      await ownRun(repository, id, async () => options.dryRun || archiveRun(repository, id));
      result.runs.push(id);
    });

  for (const sandbox of loadSandboxes(repository).sandboxes) {
    const { name } = sandbox;
    const own = runsOfSandbox(sandbox, runs);
    const ids = own.map(({ id }) => id);
    // A run whose state is damaged cannot say which sandbox it has, but the sandbox is named after it.
    if (existsSync(runPath(repository, name)) && !runs.some(({ id }) => id === name)) ids.push(name);
    const chosen = ids.filter((id) => remaining.delete(id));
    if (chosen.length === 0) continue;
    const madeByRun = [...ids, ...Object.keys(sandbox.archivedRuns ?? {})].includes(name);
    await attempt(name, async () => {
      const removesSandbox = madeByRun && chosen.length === ids.length;
      // A sandbox that stays keeps its last run: without it, a merge would let unfinished work through.
      const needed = removesSandbox || options.force ? undefined : decidingRun(own)?.id;
      const archivable = chosen.filter((id) => id !== needed);
      if (removesSandbox) result.removed.push(await removeSandbox({ ...options, repository, sandbox, runs }));
      else if (!options.dryRun) {
        const note = async (current: Sandbox) => noteCosts(repository, current, own, archivable);
        await ownSandbox(repository, name, note, runs);
      }
      for (const id of archivable) await archive(id);
      if (archivable.length === chosen.length) return;
      throw new CstError(
        "run-needed",
        `Run ${needed} says how the work in the sandbox ${name} stands.`,
        `Merge or remove that sandbox first, or: cst compose clean ${needed} --force`,
        1,
      );
    });
  }
  for (const id of remaining) await archive(id);
  return result;
}

/** So that a sandbox's cost does not fall when its runs are archived. */
function noteCosts(repository: Repository, sandbox: Sandbox, runs: IndexedRun[], ids: string[]): void {
  const costs = runs.filter(({ id }) => ids.includes(id)).map(({ id, costUsd }) => [id, costUsd]);
  saveSandbox(repository, {
    ...sandbox,
    archivedRuns: { ...sandbox.archivedRuns, ...Object.fromEntries(costs) },
  });
}

function chooseRuns(repository: Repository, runs: IndexedRun[], options: CleanRunsOptions): string[] {
  const { run, all, completed, stale, force } = options;
  if ((run !== undefined) === Boolean(all || completed || stale)) {
    throw usageError(
      "Name one run, or choose with --completed, --stale or --all.",
      "List them: cst compose list",
    );
  }
  const ids = runIds(repository);
  if (run !== undefined) {
    const query = run.replace(/^cst\//, "");
    // Repeating `clean login` must not go on to `login-2`.
    if (query && !ids.includes(query) && existsSync(archivePath(repository, query)))
      throw new CstError(
        "run-missing",
        `Run ${query} has been cleaned already.`,
        "List the others: cst compose list",
      );
    const id = pickByPrefix(query, ids, "run", "cst compose list");
    if (force && id !== query) throw usageError("--force needs the run's whole id.", `Did you mean ${id}?`);
    return [id];
  }
  if (all) return ids;
  const isPaused = ({ id, outcome }: IndexedRun) =>
    outcome ? outcome === "paused" : !isLive(repository, id);
  return runs.filter((each) => succeeded(each.outcome) || (stale && isPaused(each))).map(({ id }) => id);
}

async function archiveRun(repository: Repository, id: string): Promise<void> {
  // A run that was killed leaves its temporary folder and its check tree.
  await removeTemporary(runPath(repository, id, "session"));
  await new CheckTree(repository, treePath(repository, "checks", id)).remove();
  const archive = unusedPath(archivePath(repository, id));
  mkdirSync(dirname(archive), { recursive: true });
  renameSync(runPath(repository, id), archive);
}

function archivePath(repository: Repository, id: string): string {
  return join(repository.stateDir, "archive", "runs", id);
}
