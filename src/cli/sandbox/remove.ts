import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { type RemoveOptions, removeSandbox } from "../../workflows/cleanup/remove-sandbox.js";
import type { Context } from "../context.js";
import { renderRemoval } from "./removal.js";

type Options = Pick<RemoveOptions, "force" | "keepBranch" | "dryRun">;

export async function run(context: Context, query: string, options: Options) {
  const repository = await openRepository(context.cwd);
  const sandbox = findNamedSandbox(repository, query, options.force);
  const removal = await removeSandbox({ ...options, repository, sandbox });
  context.result(removal, () => renderRemoval(removal, context.cwd));
}
