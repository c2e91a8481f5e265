import type { Run } from "./schema.js";

/** Completes "Paid by …". */
export const PAID_BY_EXTRA_USAGE = "your Claude subscription and its paid extra usage, at API prices";

export function payerOf({ payer, calls }: Run): string | null {
  if (!calls.some(({ extraUsage }) => extraUsage)) return payer ?? null;
  const isOther = payer && !payer.startsWith("your Claude subscription");
  return isOther ? `${payer}, and in part by ${PAID_BY_EXTRA_USAGE}` : PAID_BY_EXTRA_USAGE;
}
