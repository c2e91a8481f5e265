export const OUTCOMES = ["verified", "done", "failed", "paused", "blocked"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const EXIT_CODES: Record<Outcome, number> = { verified: 0, done: 0, failed: 1, paused: 3, blocked: 4 };

export function succeeded(outcome: string | undefined): boolean {
  return outcome === "verified" || outcome === "done";
}
