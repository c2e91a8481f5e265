import { titleOf } from "../../engine/setup/new-run.js";
import type { Outcome } from "../../evidence/outcome.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import type { Receipt } from "../../runs/receipt.js";
import type { Ending } from "../../runs/schema.js";
import type { Task } from "./tasks.js";

/** A run's receipt, or its fixed fields for a task that has no run. */
export type TaskReceipt = (Receipt | ReturnType<typeof notStarted>) & {
  name: string;
  needs: string[];
  /** The number of tasks in all shards together, by which a missing shard is noticed. */
  batchSize: number;
  /** The same in all shards of one batch, and in no other. */
  batchKey: string;
  batchLimit: Ending["batchLimit"];
};

/** A receipt's fixed fields where nothing was run. */
export const NO_RUN = {
  run: null,
  branch: null,
  commit: null,
  pullRequest: null,
  rounds: 0,
  costUsd: 0,
  next: "",
};

export function notStarted({ entry }: Task, { outcome, code, reason, hint, resetsAt }: Ending) {
  const task = titleOf({ task: redactSecrets(entry.task) || `Issue ${entry.issue}`, composition: "" });
  const ending = {
    outcome,
    reason: redactSecrets(reason),
    code,
    resetsAt: resetsAt ?? null,
    hint: hint ?? null,
  };
  return { ...ending, task, ...NO_RUN, worktree: null, base: null, checks: [] };
}

/** The worst outcome of many. */
export function worstOutcome(receipts: readonly Pick<TaskReceipt, "outcome">[]): Outcome {
  const outcomes = new Set(receipts.map(({ outcome }) => (outcome === "running" ? "paused" : outcome)));
  const order = ["failed", "paused", "blocked", "done", "verified"] as const;
  return order.find((outcome) => outcomes.has(outcome)) ?? "done";
}
