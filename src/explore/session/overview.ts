import { costAt, type PriceOverrides, priceOf } from "../../claude/prices.js";
import { MAIN } from "../api/timeline.js";
import { conversationFiles, rowOf, sessionTitleOf } from "../catalog/sessions.js";
import { RunTitles } from "../catalog/titles.js";
import type { Ledger } from "../ledger/ledger.js";
import { requestsOf } from "../usage/requests.js";
import type { SessionSummary } from "../usage/sessions.js";
import { activeGapsOf, eventTimesOf, filesTouched, tasksOf, toolsOf } from "./activity.js";
import { agentsOf } from "./agents.js";
import { contextOf } from "./context.js";
import { SessionIndex } from "./session-index.js";
import type { TranscriptThread } from "./thread.js";
import type { Waste } from "./waste.js";
import { type Pricer, wasteOf } from "./waste.js";

export type Overview = ReturnType<typeof overviewOf>;

export interface OpenSession {
  index: SessionIndex;
  overview: Overview;
}

const MOST_WASTE = 20;

/** Indexes a session and sums it up. With the index of an earlier call, only new lines are read. */
export async function openSession(
  ledger: Ledger,
  session: SessionSummary,
  prices?: PriceOverrides,
  earlier?: SessionIndex,
): Promise<OpenSession> {
  const paths = conversationFiles(session);
  const index = earlier && !earlier.isStale(paths) ? earlier : new SessionIndex();
  await index.update(paths);
  return { index, overview: overviewOf(ledger, session, index, pricerFor(prices)) };
}

/** What `cst explore show --json` prints. Counts leave out what a fork copied from its parent. */
function overviewOf(ledger: Ledger, session: SessionSummary, index: SessionIndex, price: Pricer) {
  const requests = requestsOf(ledger, session.id);
  const costs = new Map(requests.map(({ key, costUsd }) => [key, costUsd]));
  const threads = [...index.threads.values()];
  const main = index.threads.get(MAIN);
  const since = main ? ownSince(main, costs) : 0;
  const entries = threads.flatMap((thread) => thread.entries.filter(({ at }) => at >= since));
  const calls = entries.filter(({ kind }) => kind === "tool");
  const prompts = main?.entries.filter(({ kind, at }) => kind === "prompt" && at >= since) ?? [];
  const eventTimes = eventTimesOf(entries);
  const waste = threads.flatMap((thread) => wasteOf(thread, since, price));
  const { totals, forkOf, claudeCodeCostUsd, gapUsd } = session;
  return {
    ...rowOf(session, sessionTitleOf(session, new RunTitles())),
    ...index.about,
    cwd: index.about.cwd || session.cwd,
    forkOf,
    totals,
    claudeCodeCostUsd,
    gapUsd,
    wallMs: (eventTimes.at(-1) ?? Date.parse(session.last)) - (eventTimes[0] ?? Date.parse(session.first)),
    activeMs: activeGapsOf(eventTimes).reduce((total, step) => total + step, 0),
    toolCalls: calls.length,
    toolErrors: calls.filter(({ failed }) => failed).length,
    tasks: tasksOf(prompts, calls, requests, eventTimes),
    tools: toolsOf(calls),
    files: filesTouched(calls),
    agents: agentsOf(threads, costs),
    context: contextOf(main ?? { entries: [], turns: [] }),
    /** The costliest items, and the estimate for all. */
    waste: costliest(waste),
    wasteUsd: waste.reduce((total, { costUsd }) => total + costUsd, 0),
    skipped: index.skipped,
  };
}

/** When a session's own work begins: a fork opens with a copy of its parent's conversation. */
function ownSince({ entries, turns }: TranscriptThread, costs: ReadonlyMap<number, unknown>): number {
  const firstOwn = turns.findIndex(({ key }) => costs.has(key));
  const copied = firstOwn < 0 ? turns.at(-1) : turns[firstOwn - 1];
  if (!copied) return 0;
  const prompt = entries.slice(copied.n, turns[firstOwn]?.n).find(({ kind }) => kind === "prompt");
  return prompt?.at ?? turns[firstOwn]?.at ?? Number.POSITIVE_INFINITY;
}

/** The top of the list, with all the repeated reads of one file as one item. */
function costliest(waste: Waste[]): Waste[] {
  const byCost = (a: Waste, b: Waste) => b.costUsd - a.costUsd || b.tokens - a.tokens;
  const merged = new Map<unknown, Waste>();
  for (const item of waste.toSorted(byCost)) {
    const key = item.kind === "reread" ? item.what : item;
    const sum = merged.get(key) ?? { ...item, tokens: 0, costUsd: 0, times: 0 };
    const [tokens, costUsd] = [sum.tokens + item.tokens, sum.costUsd + item.costUsd];
    merged.set(key, { ...sum, tokens, costUsd, times: (sum.times ?? 0) + 1 });
  }
  return [...merged.values()].sort(byCost).slice(0, MOST_WASTE);
}

function pricerFor(overrides: PriceOverrides | undefined): Pricer {
  const prices = new Map<string, ReturnType<typeof priceOf>>();
  return (model, tokens) => {
    if (!prices.has(model)) prices.set(model, priceOf(model, overrides));
    const price = prices.get(model);
    return price && costAt(price, tokens);
  };
}
