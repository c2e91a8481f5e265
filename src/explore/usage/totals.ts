import type { Spend } from "../../claude/prices.js";
import type { Ledger } from "../ledger/ledger.js";
import * as Row from "../ledger/rows.js";

export interface Totals extends Spend {
  webSearches: number;
  /** Requests logged without their final output count, which may be too low. */
  partialRequests: number;
  /** Requests to models without a price. Above 0, `costUsd` is incomplete. */
  unpricedRequests: number;
}

export interface SplitTotals extends Totals {
  /** The same totals for each model, costliest first. */
  models: ({ model: string } & Totals)[];
}

/** Written out: an object made by spreading is much slower to add to, which happens for every request. */
export function noTotals(): Totals {
  return {
    requests: 0,
    input: 0,
    output: 0,
    cacheWrite5m: 0,
    cacheWrite1h: 0,
    cacheRead: 0,
    costUsd: 0,
    webSearches: 0,
    partialRequests: 0,
    unpricedRequests: 0,
  };
}

const FIELDS = Object.keys(noTotals()) as (keyof Totals)[];

export function sumTotals(parts: readonly Partial<Totals>[]): Totals {
  const sum = noTotals();
  for (const field of FIELDS) for (const part of parts) sum[field] += part[field] ?? 0;
  sum.costUsd = roundUsd(sum.costUsd);
  return sum;
}

/** Sums parts that each name a model, and keeps each model's share. */
export function splitByModel(parts: readonly ({ model: string } & Partial<Totals>)[]): SplitTotals {
  const models = [...new Set(parts.map(({ model }) => model))]
    .map((model) => ({ model, ...sumTotals(parts.filter((part) => part.model === model)) }))
    .sort((a, b) => b.costUsd - a.costUsd || (a.model < b.model ? -1 : 1));
  return { ...sumTotals(models), models };
}

/** Rounds away floating-point error. No real price needs more than these ten decimals. */
export function roundUsd(usd: number): number {
  return Math.round(usd * 1e10) / 1e10;
}

type Priced = Pick<Ledger, "rows" | "costs" | "models">;

/** The requests that share a key. */
class Group {
  first = Number.POSITIVE_INFINITY;
  last = 0;
  readonly #byModel: Totals[] = [];

  constructor(readonly ledger: Priced) {}

  get totals(): SplitTotals {
    return splitByModel(
      this.#byModel.flatMap((totals, index) => [{ model: this.ledger.models[index] as string, ...totals }]),
    );
  }

  add(index: number): void {
    const { rows, costs } = this.ledger;
    const model = Row.modelAt(rows, index);
    const flags = Row.flagsAt(rows, index);
    const time = Row.timeAt(rows, index);
    const cost = costs[index] as number;
    this.#byModel[model] ??= noTotals();
    const totals = this.#byModel[model];
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
    if (!(flags & Row.ADVISOR)) totals.requests++;
    if (!(flags & (Row.ADVISOR | Row.FINISHED))) totals.partialRequests++;
    Row.addCounts(totals, rows, index);
    if (Number.isNaN(cost)) totals.unpricedRequests++;
    else totals.costUsd += cost;
  }
}

/** Groups the requests by what `keyOf` gives for each row's number; undefined leaves one out. */
export function groupRequests<Key>(ledger: Priced, keyOf: (at: number) => Key | undefined): Map<Key, Group> {
  const groups = new Map<Key, Group>();
  let lastKey: Key | undefined;
  let group: Group | undefined;
  for (let index = 0; index < ledger.costs.length; index++) {
    const key = keyOf(index);
    if (key === undefined) continue;
    if (key !== lastKey || !group) {
      lastKey = key;
      group = groups.get(key) ?? new Group(ledger);
      groups.set(key, group);
    }
    group.add(index);
  }
  return groups;
}
