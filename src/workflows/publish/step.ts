import type { ActiveRun } from "../../engine/active-run.js";
import { conclude } from "../../engine/conclude.js";
import { stepsThatAre } from "../../engine/next-action.js";
import type { AnyStep, StepResult } from "../../engine/steps/kind.js";
import { publishes, traitsOf } from "../../engine/steps/registry.js";
import { conditionHolds } from "../../engine/steps/shell.js";
import { succeeded } from "../../evidence/outcome.js";
import { openForge } from "../../forges/open.js";
import { halt } from "../../runs/halt.js";
import { receiptOf } from "../../runs/receipt.js";
import type { Ending } from "../../runs/schema.js";
import { asExpected, messageOf } from "../../text/errors.js";
import { asLines } from "../../text/text.js";
import { draftPullRequest } from "./draft.js";
import { publish } from "./publish.js";

/** Publishes the work so far. If that fails the step stays unfinished, so a resume tries it alone. */
export async function prStep(run: ActiveRun, step: AnyStep): Promise<StepResult> {
  const ending = endingSoFar(run, step.index);
  if (ending.outcome === "failed") throw halt("failed", ending.code, ending.reason);
  try {
    return (await publishRun(run, ending)) ? "done" : "skipped";
  } catch (error) {
    const { message, hint } = asExpected(error);
    const reason = `The work is ${ending.outcome}, but its pull request failed. ${message}`;
    throw halt("failed", "publish-failed", reason, { hint });
  }
}

/** What can be said of a run that has come as far as the step at `index`. */
export function endingSoFar(run: Pick<ActiveRun, "state" | "plan">, index: number): Ending {
  const ending = conclude(run);
  if (ending.outcome === "failed" || index === run.plan.steps.length - 1) return ending;
  const reason = "The run had more steps to go when this was published.";
  return { outcome: "done", code: "unjudged", reason };
}

/** Publishes a run that ended short of its `pr` step, where that is wanted. The outcome stays as it is. */
export async function publishUnfinished(run: ActiveRun, ending: Ending): Promise<Ending> {
  const { plan, state } = run;
  const wanted = isPublishable(ending) || (ending.outcome === "failed" && state.publish === "even-failed");
  if (!wanted || run.signal.aborted || ending.code === "publish-failed") return ending;
  // An approval that is still to be given guards whatever follows it.
  const step = stepsThatAre(plan, state, "pending", "running").find(
    (each) => publishes(each) || traitsOf(each).awaitsApproval,
  );
  if (!step || !publishes(step)) return ending;
  try {
    if (await conditionHolds(run, step)) await publishRun(run, ending);
    return ending;
  } catch (error) {
    const retry = `cst sandbox pr ${state.sandbox.name}${isPublishable(ending) ? "" : " --allow-unfinished"}`;
    const hint = [`The pull request failed. ${messageOf(error)}`, `To try it again: ${retry}`, ending.hint];
    return { ...ending, hint: asLines(hint) };
  }
}

/** A pull request is a good place to decide on changed tests, so those alone hold nothing back. */
export function isPublishable({ outcome, code }: Ending): boolean {
  return succeeded(outcome) || code === "tests-changed";
}

/** Gives whether it published. */
async function publishRun(run: ActiveRun, ending: Ending): Promise<boolean> {
  const { repository, plan, state } = run;
  if (state.publish === "never") return false;
  if (state.head === state.base.commit) {
    run.emit("info", "There is no change to open a pull request for.");
    return false;
  }
  run.emit("step", "pull request");
  await run.measureChange();
  const forge = await openForge(repository, plan.config, run.signal);
  const draft = await draftPullRequest(repository, forge, {
    sandbox: state.sandbox,
    base: state.base,
    commit: state.head,
    task: plan.task,
    ticket: state.ticket,
    known: state.pullRequest,
    receipt: receiptOf(repository, { ...state, ending }),
  });
  const question = "The pull request is ready for you to look at.";
  if ((await run.ask(question, (person, signal) => person.confirmPullRequest(draft, signal))) === false) {
    run.stage({ type: "updated", fields: { publish: "never" } });
    run.emit("info", `Nothing was pushed. To publish later: cst sandbox pr ${state.sandbox.name}`);
    return false;
  }
  const { created, ...pullRequest } = await publish(repository, forge, draft);
  run.stage({ type: "updated", fields: { pullRequest, ticket: draft.ticket } });
  run.emit("pass", `${created ? "opened" : "updated"} ${pullRequest.url}`);
  return true;
}
