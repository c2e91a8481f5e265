import { costAt, type PriceOverrides, priceOf } from "../../claude/prices.js";
import type { Ledger } from "./ledger.js";
import { chargesAt, modelAt, rowCount } from "./rows.js";

/** Each request is priced on its own, since its size and speed can change the rate. */
export function costsOf(
  { rows, models }: Pick<Ledger, "rows" | "models">,
  overrides?: PriceOverrides,
): Float64Array {
  const prices = models.map((model) => priceOf(model, overrides));
  const costs = new Float64Array(rowCount(rows));
  for (let index = 0; index < costs.length; index++) {
    const price = prices[modelAt(rows, index)];
    const charges = chargesAt(rows, index);
    costs[index] = price ? costAt(price, charges, charges) : Number.NaN;
  }
  return costs;
}
