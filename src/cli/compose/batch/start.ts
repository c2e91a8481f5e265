import { join, resolve } from "node:path";
import { EXIT_CODES } from "../../../evidence/outcome.js";
import { checkSettings } from "../../../platform/config/no-effect.js";
import { digest } from "../../../platform/digest.js";
import { uncommittedFiles } from "../../../platform/git.js";
import { acquireLock } from "../../../platform/lock.js";
import { openRepository, type Repository } from "../../../platform/repository.js";
import { leftOutWarning } from "../../../sandbox/base.js";
import { CstError, usageError } from "../../../text/errors.js";
import { formatUsd, plural } from "../../../text/text.js";
import { actionFor, type Batch, openBatch } from "../../../workflows/batch/open.js";
import { worstOutcome } from "../../../workflows/batch/receipt.js";
import { runBatch } from "../../../workflows/batch/run.js";
import { parseShard } from "../../../workflows/batch/shard.js";
import type { BatchOptions } from "../../../workflows/batch/tasks.js";
import type { Context } from "../../context.js";
import { watchInterrupts } from "../../interrupts.js";
import { readTaskFile } from "../../read-input.js";
import type { StartFlags } from "../start.js";
import { nextStep, renderReceipts } from "./summary.js";
import { batchView, showBatchDryRun } from "./view.js";

const DEFAULT_JOBS = 4;
const MAX_JOBS = 64;

export async function startBatch(
  context: Context,
  words: string[],
  flags: StartFlags,
  given: Omit<BatchOptions, "base">,
) {
  const { batch: file, jobs = DEFAULT_JOBS } = flags;
  if (!file) throw usageError("A batch needs its file.", "Give one: cst compose --batch tasks.md");
  refuseMisuse(words, flags);
  const shard = parseShard(flags.shard);
  const common = { ...given, base: flags.base };
  const request = { file, text: await readTaskFile(file), shard, jobs, common };
  const repository = await openRepository(context.cwd);
  await checkSettings(repository.root);
  if (flags.dryRun) return showBatchDryRun(context, await openBatch(repository, request));
  // Locked before earlier results are read, so that the same command started twice runs no task twice.
  const lock = await claim(repository, file, [resolve(file), shard, flags.name, flags.base]);
  try {
    await watchBatch(context, await openBatch(repository, request), file);
  } finally {
    lock.release();
  }
}

function refuseMisuse(words: string[], { taskFile, issue, skipSandbox, detach, jobs = 1 }: StartFlags): void {
  const inFile = "Put it in the batch file.";
  const misuses: [unknown, string, string][] = [
    [words[0], "There is both a task and --batch.", inFile],
    [taskFile, "There is both --task-file and --batch.", inFile],
    [issue, "There is both --issue and --batch.", inFile],
    [skipSandbox, "Each task of a batch needs its own sandbox.", "Leave out --skip-sandbox."],
    [
      detach,
      "A batch cannot be detached.",
      "Run it under nohup or tmux; after an interruption, the same command goes on.",
    ],
    [jobs > MAX_JOBS, `--jobs cannot be above ${MAX_JOBS}.`, "For more, use several machines with --shard."],
  ];
  for (const [isGiven, cause, hint] of misuses) if (isGiven) throw usageError(cause, hint);
}

async function claim({ stateDir }: Repository, file: string, identity: unknown) {
  const name = digest(JSON.stringify(identity), 16);
  const lock = await acquireLock(join(stateDir, "batches", `${name}.lock`), 0);
  if (lock) return lock;
  throw new CstError("batch-live", `The batch ${file} is already working.`, "See its runs: cst compose list");
}

async function watchBatch(context: Context, batch: Batch, file: string): Promise<void> {
  await announce(context, batch, file);
  const interrupts = watchInterrupts();
  const view = batchView(batch);
  const receipts = await runBatch(batch, { ...view, signal: interrupts.signal }).finally(() => {
    view.close();
    interrupts.release();
  });
  process.exitCode = interrupts.exitCode() ?? EXIT_CODES[worstOutcome(receipts)];
  context.result(receipts, () => `\n${renderReceipts(receipts)}${nextStep(batch, receipts)}`);
}

async function announce(context: Context, batch: Batch, file: string): Promise<void> {
  const { tasks, size, jobs, base, budgetUsd, spentUsd, repository } = batch;
  const left = tasks.filter((task) => actionFor(batch, task) !== "skip").length;
  const part = tasks.length < size ? ` of the batch's ${size}` : "";
  const spent = spentUsd > 0 ? `, ${formatUsd(spentUsd)} of it spent` : "";
  context.note(
    `${plural(tasks.length, "task")}${part}, ${left} to do, ${jobs} at a time, from ${base.commit.slice(0, 7)}. Budget: ${formatUsd(budgetUsd)}${spent}.`,
  );
  if (left > 0 && batch.formerUsd > 0) {
    context.note(
      `Tasks that have left the file cost ${formatUsd(batch.formerUsd)}, which counts until the batch is finished. A new --name starts a new budget.`,
    );
  }
  for (const problem of batch.problems) context.warn(problem);
  const uncommitted = await uncommittedFiles(repository.root);
  const others = uncommitted.filter((path) => join(repository.root, path) !== resolve(file));
  const leftOut = leftOutWarning(others, "the runs");
  if (left > 0 && leftOut) context.warn(leftOut);
}
