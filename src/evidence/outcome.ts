import type { GateCode } from "./verdict.js";

export const OUTCOMES = ["verified", "done", "failed", "paused", "blocked"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const EXIT_CODES: Record<Outcome, number> = { verified: 0, done: 0, failed: 1, paused: 3, blocked: 4 };

export function succeeded(outcome: string | undefined): boolean {
  return outcome === "verified" || outcome === "done";
}

/** Why a run ended. Scripts read these from the receipt, so add to them but rename none. */
export type EndingCode =
  // What a gate found.
  | GateCode
  // The steps finished.
  | "verified"
  | "unjudged"
  | "check-skipped"
  // The work did not pass.
  | "stalled"
  | "no-change"
  | "round-limit"
  | "check-failed"
  | "step-failed"
  | "document-missing"
  | "review-unusable"
  // A person has to decide.
  | "question"
  | "approval"
  // A limit or the account.
  | "cost-limit"
  | "time-limit"
  | "silent"
  | "usage-limit"
  | "extra-usage"
  | "account"
  | "not-logged-in"
  // The user ended it.
  | "interrupted"
  | "stopped"
  | "quit"
  | "session-ended"
  | "rewound"
  // Something broke.
  | "api-error"
  | "unguarded"
  | "sandbox-open"
  | "sandbox-live"
  | "disk-full"
  | "internal"
  // From publishing, the handoff, batches and saved runs.
  | "publish-failed"
  | "no-diagnosis"
  | "scope-changed"
  | "handoff-unwritten"
  | "needs-unfinished"
  | "needs-conflict"
  | "needs-missing"
  | "merged"
  | "published"
  | "loaded"
  // Only in receipts, which say how a run stands now.
  | "running"
  | "killed"
  | "branch-moved"
  | "branch-gone"
  // Stands for each code that `asEndingCode` passes on and that cst never tests for.
  | "<any other>";

/** An error that ends a run gives its own code, and a stored run may have any. Both are kept as they are. */
export function asEndingCode(code: string): EndingCode {
  return code as EndingCode;
}
