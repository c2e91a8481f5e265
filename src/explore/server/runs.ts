import { existsSync } from "node:fs";
import { join } from "node:path";
import { runPath } from "../../runs/paths.js";
import { loadRun, runIds } from "../../runs/store.js";
import { CstError, messageOf } from "../../text/errors.js";
import type { Ledger } from "../ledger/ledger.js";
import { projectOf } from "../ledger/projects.js";
import { type RunReport, reportRun } from "../report/run.js";
import { type RunRow, summariseRuns } from "../usage/runs.js";

/** Newest first. A run that cannot be read hides no other. */
export function runsForPage(ledger: Ledger, project: string | undefined) {
  const { totals, rows, warnings } = summariseRuns(ledger, { project });
  const outcomeOf = ({ outcome, key, project }: RunRow) => {
    try {
      // Only its lock tells a run that is working from one that was killed.
      return outcome === "unfinished" ? findRunReport(ledger, key, project).receipt.outcome : outcome;
    } catch (error) {
      warnings.push(messageOf(error));
      return outcome;
    }
  };
  return { totals, rows: rows.map((row) => ({ ...row, outcome: outcomeOf(row) })).reverse(), warnings };
}

/** A run of any repository that the ledger knows, archived or not. */
export function findRunReport({ repositories }: Ledger, id = "", project?: string): RunReport {
  const repository = repositories
    .map((commonDir) => ({ commonDir, root: projectOf("", commonDir) }))
    .filter(({ root }) => root === (project ?? root))
    .flatMap((found) =>
      ["cst", "cst/archive"].map((folder) => ({ ...found, stateDir: join(found.commonDir, folder) })),
    )
    .find((found) => runIds(found).includes(id) && existsSync(runPath(found, id, "run.json")));
  if (repository) return reportRun(repository, loadRun(repository, id));
  throw new CstError("run-missing", `No run is named "${id}".`, "Go back to the list of runs.");
}
