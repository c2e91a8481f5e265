import { openRepository } from "../../platform/repository.js";
import { type CleanOptions, cleanSandboxes } from "../../workflows/cleanup/clean-sandboxes.js";
import type { Context } from "../context.js";
import { reportCleaning } from "./removal.js";

export async function run(context: Context, options: CleanOptions) {
  const result = await cleanSandboxes(await openRepository(context.cwd), options);
  const nothing = `Nothing to clean.${options.all ? "" : " To look beyond merged and missing sandboxes, add --all."}`;
  reportCleaning(context, result, result.removed.length + result.kept.length > 0 ? "" : nothing);
}
