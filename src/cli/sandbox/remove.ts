import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { type CleanOptions, cleanSandboxes } from "../../workflows/cleanup/clean-sandboxes.js";
import { type RemoveOptions, removeSandbox } from "../../workflows/cleanup/remove-sandbox.js";
import type { Context } from "../context.js";
import { renderRemoval, reportCleaning } from "./removal.js";

type Options = Pick<RemoveOptions, "force" | "keepBranch" | "dryRun">;

export async function remove(context: Context, query: string, options: Options) {
  const repository = await openRepository(context.cwd);
  const sandbox = findNamedSandbox(repository, query, options.force);
  const removal = await removeSandbox({ ...options, repository, sandbox });
  context.result(removal, () => renderRemoval(removal, context.cwd));
}

export async function clean(context: Context, options: CleanOptions) {
  const result = await cleanSandboxes(await openRepository(context.cwd), options);
  const nothing = `Nothing to clean.${options.all ? "" : " To look beyond merged and missing sandboxes, add --all."}`;
  reportCleaning(context, result, result.removed.length + result.kept.length > 0 ? "" : nothing);
}
