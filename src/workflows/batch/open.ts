import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { makePlan } from "../../engine/plan/plan.js";
import { succeeded } from "../../evidence/outcome.js";
import { loadConfig } from "../../platform/config/load.js";
import { digest } from "../../platform/digest.js";
import type { Repository } from "../../platform/repository.js";
import { readState, writeState } from "../../platform/state.js";
import { resolveBase } from "../../sandbox/base.js";
import { orNothing } from "../../text/errors.js";
import { type EarlierRun, findEarlierRuns } from "./earlier.js";
import { type Shard, shardOf } from "./shard.js";
import { type BatchOptions, parseTasks, requestFor, type Task } from "./tasks.js";

export interface BatchRequest {
  file: string;
  text: string;
  shard: Shard;
  jobs: number;
  common: BatchOptions;
}

export type Batch = Awaited<ReturnType<typeof openBatch>>;

/** Reads a batch and what has been done of it, and checks its settings. Changes nothing. */
export async function openBatch(repository: Repository, request: BatchRequest) {
  const { common } = request;
  const all = parseTasks(request.text, request.file, common);
  const tasks = shardOf(all, request.shard);
  const base = await resolveBase(repository, common.base);
  const history = new TaskHistory(repository, request.file, common.name);
  const keys = all.map(({ key }) => key);
  const { spentOn, ...found } = await findEarlierRuns(repository, [...keys, ...history.gone(keys)], base);
  const former = history.former(keys, found.earlier);
  const fresh = tasks.filter(({ key }) => !found.earlier.has(key)).map((task) => requestFor(task, common));
  const kinds = new Map(fresh.map((each) => [JSON.stringify([each.composition, each.checks]), each]));
  for (const each of kinds.values()) makePlan(repository, each);
  const wholeUsd = common.limits?.maxCost ?? loadConfig(repository.root).maxCost;
  const formerUsd = spentOn(former);
  const share = tasks.length === all.length ? 1 : tasks.length / all.length;
  const spentUsd = spentOn(tasks.map(({ key }) => key)) + formerUsd * share;
  // Shards cannot see each other's spending, so each gets its share. An edit to the file can move a costly
  // task to another shard, whose share then does not cover it.
  const shareUsd = wholeUsd * share;
  const restUsd = Math.max(0, wholeUsd - (spentOn(keys) + formerUsd - spentUsd));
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
    /** What tasks cost that have since left the file. */
    formerUsd,
    /** Call it before anything is spent, so that a task that later leaves the file still counts. */
    rememberTasks: () => history.save(keys, former),
    key: digest(keys.toSorted().join(), 16),
    budgetUsd: tasks.length === all.length ? wholeUsd : Math.min(shareUsd, restUsd),
  };
}

/** What this command would do about a task. */
export function actionFor({ earlier, common }: Batch, { key }: Task): "start" | "resume" | "skip" {
  const found = earlier.get(key);
  if (!found) return "start";
  return found.resumable && canAdvance(found, common) ? "resume" : "skip";
}

function canAdvance({ receipt }: EarlierRun, { pr, allowTestChanges }: BatchOptions): boolean {
  const unpublished = pr === true && receipt.commit !== null && receipt.pullRequest === null;
  if (succeeded(receipt.outcome)) return unpublished;
  if (receipt.code === "tests-changed") return unpublished || allowTestChanges !== undefined;
  // A blocked task waits for the user: resumed without an answer, its role would be paid to ask again.
  return receipt.outcome !== "blocked" && receipt.outcome !== "running";
}

const listSchema = z.object({
  version: z.literal(1),
  /** The keys of the tasks that the file held when it was last worked on. */
  tasks: z.array(z.string()),
  /** Those of the tasks that had left it by then, and whose cost still counted. */
  former: z.array(z.string()),
});

/** Which tasks a batch file has held, so that ticking, removing or rewording one does not refill the budget. */
class TaskHistory {
  readonly #path: string;
  readonly #last: Omit<z.infer<typeof listSchema>, "version">;

  constructor(repository: Repository, file: string, name: string | undefined) {
    const identity = JSON.stringify([relative(repository.root, resolve(file)), name]);
    this.#path = join(repository.stateDir, "batches", `${digest(identity, 16)}.json`);
    this.#last = orNothing(() => readState(this.#path, listSchema)) ?? { tasks: [], former: [] };
  }

  /** The keys of the tasks that are not among today's. */
  gone(today: string[]): string[] {
    return [...this.#last.former, ...this.#last.tasks].filter((key) => !today.includes(key));
  }

  /**
   * Those of `gone` whose cost still counts: all while the last list is paused or its unfinished tasks are still
   * in the file, and none once it was finished, so that a new list in the same file has the whole budget.
   */
  former(today: string[], earlier: Map<string, EarlierRun>): string[] {
    const goesOn = this.#last.tasks.some((key) => {
      const outcome = earlier.get(key)?.receipt.outcome ?? "paused";
      return outcome === "paused" || (!succeeded(outcome) && today.includes(key));
    });
    return goesOn ? this.gone(today) : [];
  }

  save(tasks: string[], former: string[]): void {
    writeState(this.#path, { version: 1, tasks, former });
  }
}
