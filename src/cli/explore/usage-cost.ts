import type { Totals } from "../../explore/usage/totals.js";
import { formatUsd } from "../../text/text.js";

/** A cost that lacks some model's price never looks complete. */
export function costText({
  costUsd,
  unpricedRequests,
}: Pick<Totals, "costUsd" | "unpricedRequests">): string {
  if (unpricedRequests === 0) return formatUsd(costUsd);
  return costUsd > 0 ? `${formatUsd(costUsd)}+?` : "unknown";
}
