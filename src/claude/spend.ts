import type { Tokens } from "./prices.js";

export interface Spend extends Tokens {
  requests: number;
  costUsd: number;
}

export function noSpend(): Spend {
  return { requests: 0, input: 0, output: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, costUsd: 0 };
}

export function addSpend(total: Spend, more: Spend): Spend {
  const sum = noSpend();
  for (const key of Object.keys(sum) as (keyof Spend)[]) sum[key] = total[key] + more[key];
  return sum;
}
