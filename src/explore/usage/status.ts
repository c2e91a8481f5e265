import { fields, textOf } from "../fields.js";
import type { Ledger } from "../ledger/ledger.js";
import { isPlausibleTime } from "../ledger/line-usage.js";
import type { Pricing } from "../ledger/load.js";
import { loadLedger } from "../ledger/load.js";
import { DAY_MS } from "./calendar.js";
import { periodOf } from "./filter.js";
import { BLOCK_MS, isoTime, sortedTimes, summarise } from "./summarise.js";

export interface Limit {
  usedPercent: number;
  resetsAt?: string;
}

/** What Claude Code tells its status line. Any field may be absent, by version and by plan. */
export interface SessionStatus {
  model?: string;
  contextPercent?: number;
  sessionCostUsd?: number;
  fiveHour?: Limit;
  sevenDay?: Limit;
}

const RECENT_MS = 2 * DAY_MS;

export function sessionStatus(input: Record<string, unknown>): SessionStatus {
  const [model, limits] = [fields(input.model), fields(input.rate_limits)];
  return {
    model: textOf(model.display_name) ?? textOf(model.id),
    contextPercent: numberOf(fields(input.context_window).used_percentage),
    sessionCostUsd: numberOf(fields(input.cost).total_cost_usd),
    fiveHour: limitOf(limits.five_hour),
    sevenDay: limitOf(limits.seven_day),
  };
}

/** Today's spend and the open block's. It reads only recent transcripts, and waits for no other process. */
export async function recentSpend(config: Pricing, timezone?: string) {
  const today = { timezone, since: "today", until: "today" };
  periodOf(today);
  const since = Date.now() - RECENT_MS;
  const recent = await loadLedger(config, { since, waitMs: 0 });
  // Where a block starts depends on the one before it, back to a pause of 5 hours. With no such pause lately, all
  // history is needed.
  const ledger = hasPause(recent, since) ? recent : await loadLedger(config, { waitMs: 0 });
  const { gapUsd: _, ...totals } = summarise(ledger, today).totals;
  return { today: totals, block: summarise(ledger, { by: "block" }).rows.find(({ active }) => active) };
}

function hasPause(ledger: Ledger, since: number): boolean {
  const times = [since, ...sortedTimes(ledger).filter((time) => time >= since), Date.now()];
  return times.some((time, index) => time - (times[index - 1] ?? time) > BLOCK_MS);
}

function limitOf(value: unknown): Limit | undefined {
  const { used_percentage, resets_at } = fields(value);
  const usedPercent = numberOf(used_percentage);
  const end = (numberOf(resets_at) ?? Number.NaN) * 1000;
  // The share of a window that has ended says nothing of the next.
  if (usedPercent === undefined || end <= Date.now()) return undefined;
  return { usedPercent, resetsAt: isPlausibleTime(end) ? isoTime(end) : undefined };
}

function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}
