import prettyMs from "pretty-ms";
import type { Tokens } from "../../claude/prices.js";
import { formatUsd, plural } from "../../text/text.js";
import type { Overview } from "../session/overview.js";
import type { Waste } from "../session/waste.js";
import { formatTokens, within } from "./format.js";

export type Counts = Tokens & { requests: number };

type Cost = { costUsd: number; unpricedRequests?: number };

export const TOKEN_COLUMNS: { title: string; count(row: Counts): number }[] = [
  { title: "Requests", count: (row) => row.requests },
  { title: "Input", count: (row) => row.input },
  { title: "Output", count: (row) => row.output },
  { title: "Cache write", count: (row) => row.cacheWrite5m + row.cacheWrite1h },
  { title: "Cache read", count: (row) => row.cacheRead },
];

export const WASTE_NAMES: Record<Waste["kind"], string> = {
  reread: "Read again",
  "large-result": "Large result",
  "cache-miss": "Cache miss",
};

export function describeWaste({ kind, what, tokens, times = 1 }: Waste, cwd: string): string {
  if (kind === "cache-miss") return what;
  return `${within(cwd, what)} (${times > 1 ? `${times} times, ` : ""}${formatTokens(tokens)} tokens)`;
}

/** A cost that leaves out a model without a price is marked, and is never a plain $0. */
export function formatCost({ costUsd, unpricedRequests = 0 }: Cost): string {
  if (unpricedRequests === 0) return formatUsd(costUsd);
  return costUsd > 0 ? `${formatUsd(costUsd)}+` : "no price";
}

export function describeUnpriced({ models }: Overview["totals"]): string[] {
  const names = models.filter((model) => model.unpricedRequests > 0).map(({ model }) => model);
  return names.length > 0
    ? [`The cost leaves out ${names.join(", ")}: set a price under "prices" in the config.`]
    : [];
}

/** What a reader must know before trusting a session's figures. */
export function caveatsOf(session: Overview): string[] {
  const { exists, totals, skipped, claudeCodeCostUsd = 0, gapUsd = 0 } = session;
  const lines = [
    skipped.malformed > 0 && plural(skipped.malformed, "malformed line"),
    skipped.cutOff > 0 && plural(skipped.cutOff, "cut-off line"),
    skipped.unknown > 0 && plural(skipped.unknown, "unknown record"),
  ].filter(Boolean);
  return [
    !exists && "The transcript has been deleted; only its totals are left.",
    ...describeUnpriced(totals),
    Math.abs(gapUsd) >= 0.005 &&
      `Claude Code's own total is ${formatUsd(claudeCodeCostUsd)}, ${formatUsd(Math.abs(gapUsd))} ${gapUsd > 0 ? "above" : "below"} the logged requests.`,
    totals.partialRequests > 0 &&
      `Output may be undercounted: no final count was logged for ${plural(totals.partialRequests, "request")}.`,
    lines.length > 0 && `Skipped ${lines.join(", ")}.`,
    ...skipped.unreadable.map((problem) => `Cannot read ${problem}`),
  ].filter((line) => line !== false);
}

/** `340ms`, `42s`, `1h 5m` */
export function formatSpan(ms: number): string {
  return prettyMs(ms, { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

/** As `formatCost`, in the wording of `cst explore usage` and the status line. */
export function formatUsageCost({ costUsd, unpricedRequests = 0 }: Cost): string {
  if (unpricedRequests === 0) return formatUsd(costUsd);
  return costUsd > 0 ? `${formatUsd(costUsd)}+?` : "unknown";
}
