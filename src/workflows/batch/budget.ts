import type { AccountError } from "../../claude/account-errors.js";
import type { Billing } from "../../claude/billing.js";
import { sumUsd } from "../../claude/prices.js";
import { FirstReplies } from "../../engine/agent/first-replies.js";
import type { SharedAccount } from "../../engine/frontend.js";
import { halt } from "../../runs/halt.js";
import { costOf, type Run } from "../../runs/schema.js";
import { formatUsd } from "../../text/text.js";

/** One budget and one usage limit for runs that work side by side. */
export class BatchAccount implements SharedAccount {
  resetsAt = 0;
  refusal?: AccountError;
  readonly firstReplies = new FirstReplies();
  /** Each working run, with the cost that `settledUsd` already holds of it. */
  readonly #working = new Map<Run, number>();

  constructor(
    readonly billing: Promise<Billing>,
    private readonly limitUsd: number,
    private settledUsd: number,
  ) {}

  get spentUsd(): number {
    const unsettled = [...this.#working].map(([run, counted]) => costOf(run.calls) - counted);
    return sumUsd([this.settledUsd, ...unsettled]);
  }

  budget() {
    const reason = `The batch's budget of ${formatUsd(this.limitUsd)} was reached.`;
    const exhausted = halt("paused", "cost-limit", reason, { batchLimit: true });
    return { leftUsd: this.limitUsd - this.spentUsd, exhausted };
  }

  /** Counts whatever a run spends from now on. */
  follow(run: Run): void {
    if (!this.#working.has(run)) this.#working.set(run, costOf(run.calls));
  }

  settle(run: Run): void {
    this.settledUsd += costOf(run.calls) - (this.#working.get(run) ?? costOf(run.calls));
    this.#working.delete(run);
  }
}
