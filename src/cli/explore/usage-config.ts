import type { Pricing } from "../../explore/ledger/load.js";
import { checkoutAround } from "../../explore/ledger/projects.js";
import { loadCachedConfig } from "../../platform/config/cached.js";

/** Found without starting git. */
export async function usageConfig(cwd: string): Promise<Pricing> {
  return (await loadCachedConfig(checkoutAround(cwd)?.root)) ?? {};
}
