import { verdictOn } from "../runs/evidence.js";
import type { Ending, Run } from "../runs/schema.js";
import { sentence } from "../text/text.js";
import { stepsThatAre } from "./next-action.js";
import type { Plan } from "./plan/plan.js";
import { progressOf } from "./steps/kind.js";
import { traitsOf, verifies } from "./steps/registry.js";

/**
 * The ending of a run whose steps have all finished. It goes by the recorded evidence for the branch's tip,
 * not by the path that the run took.
 */
export function conclude({ state, plan }: { state: Run; plan: Plan }): Ending {
  const done = (code: Ending["code"], reason: string): Ending => ({ outcome: "done", code, reason });
  if (!stepsThatAre(plan, state, "done").some(verifies)) {
    const hasCommits = state.head !== state.base.commit;
    return done("unjudged", `The steps finished${hasCommits ? "; the code was not verified" : ""}.`);
  }
  const round = state.rounds.at(-1);
  const isAboutTip =
    round?.result === "approved" &&
    round.tree !== state.base.tree &&
    round.verification?.commit === state.head &&
    round.verification.checks.length >= plan.checks.length;
  const found = isAboutTip ? verdictOn(state, round, plan.config) : undefined;
  if (!found || found.outcome === "failed")
    return {
      outcome: "failed",
      code: "unproven",
      reason: "The branch's last commit was not checked and approved.",
    };

  const { outcome, code, reason, hint } = found;
  const checks = plan.checks.length > 0 ? "The checks pass" : "No check was run";
  if (outcome === "blocked") return { outcome, code, reason: sentence(reason), hint };
  if (outcome === "done" && code !== "unchecked") return done(code, `${checks}; ${reason}.`);
  const waived = stepsThatAre(plan, state, "skipped").find(
    (step) => traitsOf(step).evidence === "command" && progressOf(state, step).waived,
  );
  if (waived)
    return done("check-skipped", `The reviewer approved, but you skipped the check \`${waived.name}\`.`);
  return {
    outcome,
    code,
    reason: outcome === "done" ? `${checks}; the reviewer approved.` : sentence(reason),
  };
}
