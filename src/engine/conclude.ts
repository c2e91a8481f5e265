import { failedChecks } from "../evidence/evidence.js";
import type { Ending, Run } from "../runs/schema.js";
import { unacceptedChanges } from "../runs/test-changes.js";
import type { Plan } from "./plan/plan.js";

/**
 * The ending of a run whose steps have all finished. This is the only place that says "verified", and it
 * goes by the recorded evidence for the branch's tip, not by the path that the run took.
 */
export function conclude({ state, plan }: { state: Run; plan: Plan }): Ending {
  const done = (code: string, reason: string): Ending => ({ outcome: "done", code, reason });
  if (!plan.steps.some(({ kind }, index) => kind === "ralph" && state.steps[index]?.status === "done")) {
    return done(
      "unjudged",
      state.head === state.base.commit
        ? "The steps finished."
        : "The steps finished; the code was not verified.",
    );
  }
  const round = state.rounds.at(-1);
  const verification = round?.verification;
  const proven =
    round?.result === "approved" &&
    round.tree !== state.base.tree &&
    verification?.commit === state.head &&
    verification.checks.length >= plan.checks.length &&
    failedChecks(verification.checks).length === 0 &&
    verification.protectedPaths.length === 0 &&
    verification.secrets.length === 0 &&
    !verification.largeFiles?.length;
  if (!proven)
    return {
      outcome: "failed",
      code: "unproven",
      reason: "The branch's last commit was not checked and approved.",
    };

  const checks = plan.checks.length > 0 ? "The checks pass" : "No check was run";
  if (!round.review) return done("unreviewed", `${checks}; there was no review.`);
  if (round.review.verdict !== "approve")
    return done("findings-ignored", `${checks}; you ignored the review's findings.`);
  if (unacceptedChanges(state, round).length > 0)
    return done("tests-reviewed", `${checks} and the reviewer tied each changed test to the task.`);
  const waived = plan.steps.find(
    ({ kind }, index) =>
      kind === "check" && state.steps[index]?.status === "skipped" && state.steps[index].waived,
  );
  if (waived)
    return done("check-skipped", `The reviewer approved, but you skipped the check \`${waived.name}\`.`);
  if (plan.checks.length === 0) return done("unchecked", `${checks}; the reviewer approved.`);
  const tests =
    verification.testChanges.length > 0 ? "you accepted the changed tests" : "no test was weakened";
  return {
    outcome: "verified",
    code: "verified",
    reason: `The checks pass, ${tests} and the reviewer approved.`,
  };
}
