import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { type RemoveOptions, removeSandbox } from "../../workflows/cleanup/remove-sandbox.js";
import type { Context } from "../context.js";
import { renderRemoval } from "./removal.js";

type Options = Pick<RemoveOptions, "force" | "keepBranch" | "dryRun">;

export async function run(context: Context, query: string, options: Options): Promise<void> {
  const repository = await openRepository(context.cwd);
  const sandbox = findNamedSandbox(repository, query, options.force);
  context.result(await removeSandbox({ ...options, repository, sandbox }), (removal) =>
    renderRemoval(removal, context.cwd),
  );
}
