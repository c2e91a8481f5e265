import type { RunHooks } from "../../engine/hooks.js";
import type { Plan } from "../../engine/plan/plan.js";
import { publishChoice } from "../../engine/setup/new-run.js";
import { publishes } from "../../engine/steps/registry.js";
import type { Run } from "../../runs/schema.js";
import { asSetUp } from "../../text/errors.js";

/** Tickets and pull requests, as they attach to a run. A run with neither loads none of their code. */
export const publishing = {
  async completeRequest(repository, request, signal) {
    if (request.issue === undefined && !request.sandbox) return request;
    return (await import("./ticket.js")).withTicket(repository, request, signal);
  },
  async beforeStart(starting) {
    if (!willPublish(starting.plan, publishChoice(starting.request))) return undefined;
    return asSetUp((await import("./before-start.js")).prepareToPublish(starting));
  },
  async beforeResume(run, request) {
    const wanted = willPublish(run.plan, run.state.publish);
    if (!wanted && !request.feedback) return true;
    return asSetUp((await import("./before-resume.js")).consultForge(run, request, wanted));
  },
  async prStep(run, step) {
    return (await import("./step.js")).prStep(run, step);
  },
  async afterSteps(run, ending) {
    if (!run.plan.steps.some(publishes)) return ending;
    return (await import("./step.js")).publishUnfinished(run, ending);
  },
} satisfies Partial<RunHooks>;

function willPublish({ steps }: Plan, choice: Run["publish"]): boolean {
  return choice !== "never" && steps.some(publishes);
}
