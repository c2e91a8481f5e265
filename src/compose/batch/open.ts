import { succeeded } from "../../core/outcome.js";
import { loadConfig } from "../../platform/config/load.js";
import { digest } from "../../platform/digest.js";
import type { Repository } from "../../platform/repository.js";
import { resolveBase } from "../../sandbox/base.js";
import { makePlan } from "../plan.js";
import { type Earlier, findEarlier } from "./earlier.js";
import { type Shard, shardOf } from "./shard.js";
import { type Common, parseTasks, requestFor, type Task } from "./tasks.js";

export interface BatchRequest {
  file: string;
  text: string;
  shard: Shard;
  jobs: number;
  common: Common;
}

export type Batch = Awaited<ReturnType<typeof openBatch>>;

/** Reads a batch and what has been done of it, and proves its settings. Changes nothing. */
export async function openBatch(repository: Repository, request: BatchRequest) {
  const { common } = request;
  const all = parseTasks(request.text, request.file, common);
  const tasks = shardOf(all, request.shard);
  const base = await resolveBase(repository, common.base);
  const { spentOn, ...found } = await findEarlier(repository, all, base);
  const fresh = tasks.filter(({ key }) => !found.earlier.has(key)).map((task) => requestFor(task, common));
  const kinds = new Map(fresh.map((each) => [JSON.stringify([each.composition, each.checks]), each]));
  for (const each of kinds.values()) makePlan(repository, each);
  const wholeUsd = common.limits?.maxCost ?? loadConfig(repository.root).maxCost;
  const spentUsd = spentOn(tasks);
  // Shards cannot see each other's spending, so each gets its share. An edit to the file can move a costly
  // task to another shard, whose share then does not cover it.
  const shareUsd = (wholeUsd * tasks.length) / all.length;
  const restUsd = Math.max(0, wholeUsd - (spentOn(all) - spentUsd));
  return {
    repository,
    common,
    jobs: request.jobs,
    tasks,
    size: all.length,
    base,
    ...found,
    wholeUsd,
    spentUsd,
    key: digest(
      all
        .map(({ key }) => key)
        .sort()
        .join(),
      16,
    ),
    budgetUsd: tasks.length === all.length ? wholeUsd : Math.min(shareUsd, restUsd),
  };
}

/** What this command would do about a task. */
export function actionFor({ earlier, common }: Batch, { key }: Task): "start" | "resume" | "skip" {
  const found = earlier.get(key);
  if (!found) return "start";
  return found.resumable && canAdvance(found, common) ? "resume" : "skip";
}

function canAdvance({ receipt }: Earlier, { pr, allowTestChanges }: Common): boolean {
  const unpublished = pr === true && receipt.commit !== null && receipt.pullRequest === null;
  if (succeeded(receipt.outcome)) return unpublished;
  if (receipt.code === "tests-changed") return unpublished || allowTestChanges !== undefined;
  // Without its answer, a role would be paid to ask again.
  return receipt.outcome !== "blocked" && receipt.outcome !== "running";
}
