import type { PriceOverrides } from "../../claude/prices.js";
import { checkoutAround } from "../../explore/ledger/projects.js";
import { loadConfigIfPresent } from "../../platform/config/if-present.js";

/** The settings that accounting uses, found without starting git. */
export async function usageConfig(cwd: string): Promise<{ prices?: PriceOverrides }> {
  return (await loadConfigIfPresent(checkoutAround(cwd)?.root)) ?? {};
}
