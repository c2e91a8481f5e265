import { openRepository } from "../../platform/repository.js";
import { findSandbox } from "../../sandbox/find.js";
import { identityOf } from "../../sandbox/record.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import type { Context } from "../context.js";

export async function run(context: Context, query: string | undefined) {
  const sandbox = findSandbox(await openRepository(context.cwd), query);
  const path = usableWorktree(sandbox);
  context.result({ ...identityOf(sandbox), path }, () => path);
}
