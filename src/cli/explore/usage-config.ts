import type { PriceOverrides } from "../../claude/prices.js";
import { checkoutAround } from "../../explore/ledger/projects.js";
import { loadCachedConfig } from "../../platform/config/cached.js";

/** The settings that accounting uses, found without starting git. */
export async function usageConfig(cwd: string): Promise<{ prices?: PriceOverrides }> {
  return (await loadCachedConfig(checkoutAround(cwd)?.root)) ?? {};
}
