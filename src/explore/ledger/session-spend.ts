import { budgetPrice, type PriceOverrides } from "../../claude/prices.js";
import { groupRequests, sumTotals, type Totals } from "../usage/totals.js";
import { costsOf, dedupe } from "./dedupe.js";
import { findTranscripts, identifyTranscript, transcriptRoots } from "./discover.js";
import { readTranscript } from "./read-file.js";
import { flagsAt, modelAt, ownerAt, SIDE_CALL, SUBAGENT, timeAt } from "./rows.js";

interface Options {
  prices?: PriceOverrides;
  roots?: string[];
  /** The model that was asked for, whose price in config also holds where a gateway answers under another name. */
  model?: string;
  /** Counts only the requests of subagents and side calls, from this time on. */
  asidesSince?: number;
}

/**
 * What one session has spent so far, with its subagents and side calls and without what it copied as a
 * fork. All zero when it has no transcript. It reads that session's files only, and writes nothing.
 * It is for budgets, so a model without a price counts at a stand-in.
 */
export function sessionSpend(
  sessionId: string,
  { prices, roots = transcriptRoots(), model = "", asidesSince }: Options = {},
): Totals & { unpricedModels: string[] } {
  const files = roots
    .flatMap((root) => findTranscripts(root).files)
    .map((file) => ({ ...file, ...identifyTranscript(file.name, undefined) }))
    .filter(({ session }) => session === sessionId)
    .map((file) => ({ ...file, entry: { ...readTranscript(file.path).reading, name: file.name, born: 0 } }));
  const pooled = dedupe(files);
  const { rows, models, sessions } = pooled;
  const pricings = models.map((name) => ({ name, ...budgetPrice([name, model], prices) }));
  const costs = costsOf(pooled, Object.fromEntries(pricings.map(({ name, price }) => [name, price])));
  const unpriced = new Set<string>();
  const groups = groupRequests({ ...pooled, costs }, (at) => {
    const isAside = (flagsAt(rows, at) & (SUBAGENT | SIDE_CALL)) !== 0;
    if (asidesSince !== undefined && !(isAside && timeAt(rows, at) >= asidesSince)) return undefined;
    const pricing = pricings[modelAt(rows, at)];
    if (pricing?.source === "stand-in") unpriced.add(pricing.name);
    return sessions[ownerAt(rows, at)]?.id;
  });
  return { ...sumTotals([groups.get(sessionId)?.totals ?? {}]), unpricedModels: [...unpriced] };
}
