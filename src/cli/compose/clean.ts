import { openRepository } from "../../platform/repository.js";
import { plural, someOf } from "../../text/text.js";
import { type CleanRunsOptions, cleanRuns } from "../../workflows/cleanup/clean-runs.js";
import type { Context } from "../context.js";
import { reportCleaning } from "../sandbox/removal.js";

export async function run(context: Context, query: string | undefined, options: CleanRunsOptions) {
  const result = await cleanRuns(await openRepository(context.cwd), { ...options, run: query });
  const { runs } = result;
  const archived = `${options.dryRun ? "Would archive" : "Archived"} ${plural(runs.length, "run")}: ${someOf(runs)}`;
  reportCleaning(context, result, runs.length > 0 ? archived : "No run was cleaned.");
}
