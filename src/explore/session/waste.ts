import { noSpend, type Tokens } from "../../claude/prices.js";
import { formatTokens } from "../api/format.js";
import { formatSpan } from "../api/wording.js";
import { firstAfter } from "./context.js";
import type { TranscriptThread, Turn } from "./thread.js";

export interface Waste {
  kind: "reread" | "large-result" | "cache-miss";
  what: string;
  tokens: number;
  costUsd: number;
  /** Where it happened; of several reads of one file, the costliest. */
  thread: string;
  n: number;
  times?: number;
}

const LARGE_RESULT = 5000;
const SMALLEST_REREAD = 100;
const SMALLEST_MISS = 4000;
const NO_TOKENS: Tokens = noSpend();

export type Pricer = (model: string, tokens: Tokens) => number | undefined;

/** Spending that could have been avoided. Requests before `since` were paid for by the session's parent. */
export function wasteOf(thread: TranscriptThread, since: number, price: Pricer): Waste[] {
  const waste: Waste[] = [];
  for (const stretch of betweenCompactions(thread)) {
    const turns = stretch.turns.filter(({ at }) => at >= since);
    const contextCost = contextCoster(turns, price);
    const reads = new Map<string, Set<string>>();
    for (const entry of stretch.entries) {
      const { n, file, range, result, change, failed, group } = entry;
      if (change && file) reads.delete(file);
      if (!result) continue;
      const { tokens } = result;
      const signature = `${range}:${tokens}`;
      const again = file && range && !failed && tokens >= SMALLEST_REREAD && reads.get(file)?.has(signature);
      if (file && range) reads.set(file, (reads.get(file) ?? new Set<string>()).add(signature));
      if (entry.at < since || !(again || tokens >= LARGE_RESULT)) continue;
      const what = again ? file : `${group?.split(":")[0]} ${entry.label ?? ""}`.trim();
      const kind = again ? "reread" : "large-result";
      waste.push({ kind, what, tokens, costUsd: contextCost(n, tokens), thread: thread.id, n });
    }
    for (const [index, turn] of turns.entries()) {
      const miss = cacheMiss(turns[index - 1], turn, price);
      if (miss) waste.push({ kind: "cache-miss", ...miss, thread: thread.id, n: turn.n });
    }
  }
  return waste;
}

/** A thread cut at its compactions, after each of which the context starts afresh. */
function betweenCompactions({ entries, turns }: TranscriptThread) {
  const cuts = [0, ...entries.filter(({ kind }) => kind === "compaction").map(({ n }) => n + 1)];
  return cuts.map((from, index) => {
    const to = cuts[index + 1] ?? Number.POSITIVE_INFINITY;
    return {
      entries: entries.slice(from, to),
      turns: turns.slice(firstAfter(turns, from - 1), firstAfter(turns, to - 1)),
    };
  });
}

/** What it costs to add tokens after an entry: one cache write, then a cache read by each later request. */
function contextCoster(turns: Turn[], price: Pricer): (n: number, tokens: number) => number {
  const readsFrom = new Float64Array(turns.length + 1);
  for (const [index, { model }] of [...turns.entries()].reverse())
    readsFrom[index] = (readsFrom[index + 1] ?? 0) + (price(model, { ...NO_TOKENS, cacheRead: 1 }) ?? 0);
  return (n, tokens) => {
    const index = firstAfter(turns, n);
    const next = turns[index];
    return next ? tokens * (writePrice(next, price) + (readsFrom[index + 1] ?? 0)) : 0;
  };
}

function cacheMiss(before: Turn | undefined, turn: Turn, price: Pricer) {
  // A provider that never caches has no misses.
  if (!before || before.size === before.input) return undefined;
  const tokens = Math.min(before.size - before.input, turn.size) - turn.cacheRead;
  if (tokens < SMALLEST_MISS) return undefined;
  const idleMs = turn.at - before.at;
  const lifeMs = (before.cacheWrite1h > 0 ? 60 : 5) * 60_000;
  const cause =
    turn.model !== before.model
      ? "after a change of model"
      : idleMs > lifeMs
        ? `after a pause of ${formatSpan(idleMs)}`
        : "after the start of the prompt changed";
  const read = price(turn.model, { ...NO_TOKENS, cacheRead: 1 }) ?? 0;
  const what = `${formatTokens(tokens)} tokens sent again ${cause}`;
  return { what, tokens, costUsd: tokens * (writePrice(turn, price) - read) };
}

function writePrice({ model, cacheWrite1h, cacheWrite5m }: Turn, price: Pricer): number {
  const kind = cacheWrite1h > 0 ? "cacheWrite1h" : cacheWrite5m > 0 ? "cacheWrite5m" : "input";
  return price(model, { ...NO_TOKENS, [kind]: 1 }) ?? 0;
}
