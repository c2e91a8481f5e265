import { compositionNames } from "../../engine/plan/catalog.js";
import type { StartRequest } from "../../engine/setup/new-run.js";
import { openRepository, type Repository } from "../../platform/repository.js";
import { CstError, usageError } from "../../text/errors.js";
import { startRun } from "../../workflows/runs.js";
import type { Context } from "../context.js";
import { askText } from "../prompts.js";
import { watchAndShowReceipt } from "./attend.js";
import { detach, isDetached } from "./detach.js";
import { type CheckFlags, checksOf, type RunFlags, runOptions } from "./run-flags.js";
import { readTask } from "./task.js";

export interface StartFlags extends RunFlags, CheckFlags {
  taskFile?: string;
  issue?: string;
  composition?: string;
  role?: string;
  idea?: string;
  skipSandbox?: boolean;
  name?: string;
  base?: string;
  dryRun?: boolean;
  batch?: string;
  jobs?: number;
  shard?: string;
}

export async function run(context: Context, words: string[], flags: StartFlags) {
  if ((flags.batch ?? flags.jobs ?? flags.shard) !== undefined)
    return (await import("./batch/start.js")).startBatch(context, words, flags, requestOf(flags));
  const onlyTicket = flags.issue !== undefined && words.length === 0 && flags.taskFile === undefined;
  const repository = await openRepository(context.cwd);
  // With -c, a first word such as "full" can only be the task's.
  const compositions = flags.composition === undefined ? compositionNames(repository.root) : [];
  const lookalikes = { subcommands: context.subcommands, compositions };
  const task = onlyTicket ? "" : await readTask(words, flags.taskFile, lookalikes);
  await launch(context, repository, { ...requestOf(flags), task }, flags);
}

export function requestOf(flags: StartFlags): Omit<StartRequest, "task"> {
  const { role, idea, issue, name, base, skipSandbox: inPlace } = flags;
  if (inPlace && base !== undefined)
    throw usageError(
      "With --skip-sandbox the work starts from your checkout, not from --base.",
      "Give one of the two.",
    );
  const composition = flags.composition ?? (role === undefined && idea === undefined ? "ralph" : "role");
  return {
    ...runOptions(flags),
    checks: checksOf(flags),
    composition,
    role,
    idea,
    issue,
    name,
    base,
    inPlace,
  };
}

/** Previews the run, starts it in the background, or attends it, as the flags say. */
export async function launch(
  context: Context,
  repository: Repository,
  request: StartRequest,
  flags: Pick<StartFlags, "dryRun" | "detach">,
): Promise<void> {
  if (flags.dryRun) return (await import("./dry-run.js")).showDryRun(context, repository, request);
  if (flags.detach && !isDetached) return detach(context, request.task);
  try {
    await watchAndShowReceipt(context, repository, (frontend) => startRun(repository, request, frontend));
  } catch (error) {
    if (!(context.interactive && error instanceof CstError && error.code === "no-checks")) throw error;
    const check = await askText({
      message: "cst found no test script. Which command shows that the work is right?",
    });
    if (!check?.trim()) throw error;
    await launch(context, repository, { ...request, checks: [check.trim()] }, flags);
  }
}
