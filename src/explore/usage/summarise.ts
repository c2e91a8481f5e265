import type { Ledger, LedgerSession } from "../ledger/ledger.js";
import { modelAt, ownerAt, timeAt } from "../ledger/rows.js";
import { type Calendar, dateOf, HOUR_MS, mondayOf } from "./calendar.js";
import { type Filter, select } from "./filter.js";
import { type Gap, gapsOf } from "./gaps.js";
import { groupRequests, roundUsd, type SplitTotals, splitByModel } from "./totals.js";

export type Grouping = "day" | "week" | "month" | "block" | "session" | "project" | "model";

export interface UsageOptions extends Filter {
  /** By day when absent. */
  by?: Grouping;
}

export interface UsageRow extends SplitTotals, Partial<Gap> {
  /** `YYYY-MM-DD` (a week's Monday), `YYYY-MM`, a block's ISO start, a session id, a folder or a model. */
  key: string;
  /** ISO times of the first and last request. */
  first: string;
  last: string;
  /** On sessions. */
  project?: string;
  /** On blocks. */
  end?: string;
  active?: boolean;
}

export interface Usage {
  /** `gapUsd` is the sum over the sessions that the filters leave whole. */
  totals: SplitTotals & Pick<Gap, "gapUsd">;
  /** Oldest first; projects and models, costliest first. */
  rows: UsageRow[];
}

export function summarise(ledger: Ledger, { by = "day", ...filter }: UsageOptions = {}): Usage {
  const { has, calendar } = select(ledger, filter);
  const { keyOf, describe } = grouping(ledger, by, calendar);
  const gaps = gapsOf(ledger);
  const groups = groupRequests(ledger, (at) => {
    if (has(at)) return keyOf(at);
    // Claude Code's own total covers the whole session, so there is no gap to report once the filter drops any of
    // its requests.
    gaps.delete(ownerAt(ledger.rows, at));
    return undefined;
  });
  const rows = [...groups].map(([key, group]): UsageRow => {
    const { key: name, ...details } = describe(key);
    const { models, ...totals } = group.totals;
    const times = { first: isoTime(group.first), last: isoTime(group.last) };
    return { key: name, ...totals, ...times, ...details, ...(by === "session" && gaps.get(key)), models };
  });
  const byKey = (a: UsageRow, b: UsageRow) => (a.key < b.key ? -1 : 1);
  if (by === "project" || by === "model") rows.sort((a, b) => b.costUsd - a.costUsd || byKey(a, b));
  else if (by === "session") rows.sort((a, b) => Date.parse(a.last) - Date.parse(b.last) || byKey(a, b));
  else rows.sort(byKey);
  const { models, ...totals } = splitByModel(rows.flatMap((row) => row.models));
  const gapUsd = roundUsd([...gaps.values()].reduce((total, gap) => total + gap.gapUsd, 0));
  return { totals: { ...totals, gapUsd, models }, rows };
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

interface Grouper {
  keyOf(at: number): number;
  describe(key: number): Pick<UsageRow, "key" | "project" | "end" | "active">;
}

function grouping(ledger: Ledger, by: Grouping, calendar: Calendar): Grouper {
  const { rows, sessions, models } = ledger;
  const dayAt = (at: number) => calendar.dayOf(timeAt(rows, at));
  const sessionAt = (index: number) => sessions[index] as LedgerSession;
  switch (by) {
    case "day":
      return { keyOf: dayAt, describe: (day) => ({ key: dateOf(day) }) };
    case "week":
      return { keyOf: (at) => mondayOf(dayAt(at)), describe: (day) => ({ key: dateOf(day) }) };
    case "month": {
      const firstDays = new Map<number, number>();
      const keyOf = (at: number) => {
        const day = dayAt(at);
        if (!firstDays.has(day)) firstDays.set(day, day + 1 - Number(dateOf(day).slice(8)));
        return firstDays.get(day) as number;
      };
      return { keyOf, describe: (day) => ({ key: dateOf(day).slice(0, 7) }) };
    }
    case "block": {
      const startOf = blockStarts(ledger);
      const now = Date.now();
      return {
        keyOf: (at) => startOf(timeAt(rows, at)),
        describe: (start) => ({
          key: isoTime(start),
          end: isoTime(start + BLOCK_MS),
          active: start <= now && now < start + BLOCK_MS,
        }),
      };
    }
    case "session":
      return {
        keyOf: (at) => ownerAt(rows, at),
        describe: (index) => ({ key: sessionAt(index).id, project: sessionAt(index).project }),
      };
    case "project": {
      const sessionOfProject = new Map(sessions.map(({ project }, index) => [project, index]));
      return {
        keyOf: (at) => sessionOfProject.get(sessionAt(ownerAt(rows, at)).project) as number,
        describe: (index) => ({ key: sessionAt(index).project }),
      };
    }
    case "model":
      return { keyOf: (at) => modelAt(rows, at), describe: (index) => ({ key: models[index] as string }) };
  }
}

export const BLOCK_MS = 5 * HOUR_MS;

/**
 * Gives the start of the 5-hour block that a request's time falls in. A block opens on the UTC hour of its
 * first request. The limit is the account's, so every request shapes the blocks, whatever is filtered.
 */
function blockStarts(ledger: Ledger): (time: number) => number {
  const byHour = new Map<number, number>();
  // A request exactly five hours after the start is still inside, unlike the rest of its hour.
  const onTheEdge = new Map<number, number>();
  let start = Number.NEGATIVE_INFINITY;
  for (const time of sortedTimes(ledger)) {
    if (time - start > BLOCK_MS) start = hourOf(time) * HOUR_MS;
    if (time - start === BLOCK_MS) onTheEdge.set(time, start);
    else byHour.set(hourOf(time), start);
  }
  return (time) => onTheEdge.get(time) ?? (byHour.get(hourOf(time)) as number);
}

export function sortedTimes({ rows, costs }: Ledger): Float64Array {
  return costs.map((_, index) => timeAt(rows, index)).sort();
}

function hourOf(time: number): number {
  return Math.floor(time / HOUR_MS);
}
