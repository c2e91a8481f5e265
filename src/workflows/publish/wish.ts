import type { RunOptions } from "../../engine/new-run.js";
import type { Plan } from "../../engine/plan/plan.js";
import { succeeded } from "../../evidence/outcome.js";
import type { Ending, Run } from "../../runs/schema.js";

/** What the flags say about publishing; undefined when they say nothing. */
export function publishWish({ pr, prIfFailed }: RunOptions): Run["publish"] {
  if (pr === undefined) return undefined;
  return pr ? (prIfFailed ? "even-failed" : "finished") : "never";
}

export function willPublish({ steps }: Plan, wish: Run["publish"]): boolean {
  return wish !== "never" && steps.some(({ kind }) => kind === "pr");
}

/** A pull request is a good place to decide on changed tests, so those alone hold nothing back. */
export function isPublishable({ outcome, code }: Ending): boolean {
  return succeeded(outcome) || code === "tests-changed";
}
