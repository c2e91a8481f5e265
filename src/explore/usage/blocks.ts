import type { Ledger } from "../ledger/ledger.js";
import { timeAt } from "../ledger/rows.js";
import { HOUR_MS } from "./calendar.js";

export const BLOCK_MS = 5 * HOUR_MS;

/**
 * Gives the start of the 5-hour block that a request's time falls in. A block opens on the UTC hour of its
 * first request. The limit is the account's, so every request shapes the blocks, whatever is filtered.
 */
export function blockStarts(ledger: Ledger): (time: number) => number {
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
