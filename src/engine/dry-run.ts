import { checkSettings } from "../platform/config/no-effect.js";
import type { Repository } from "../platform/repository.js";
import { keepsTicketFromOutput, LEFT_OUT } from "../runs/private-ticket.js";
import type { Run } from "../runs/schema.js";
import { fillText } from "../text/template.js";
import { modelFor, reviewerModel } from "./agent/model.js";
import { systemPrompt, toolsFor } from "./agent/session.js";
import type { RunHooks } from "./hooks.js";
import { newRun, type StartRequest } from "./new-run.js";
import { baseFor, sourceOf } from "./place.js";
import type { Step } from "./plan/composition/step.js";
import { makePlan, type Plan, roleIn } from "./plan/plan.js";
import { withoutKeys } from "./privacy.js";
import { placeholderValues } from "./steps/placeholders.js";
import { developerMessage } from "./steps/ralph/developer-message.js";
import { isAttended, roleMessage } from "./steps/role.js";

export type Preview = Awaited<ReturnType<typeof previewWithHooks>>;

/** What a run would do, from the same code that would do it. Writes nothing and calls no model. */
export async function previewWithHooks(
  opened: Repository,
  given: StartRequest,
  attended: boolean,
  hooks: RunHooks,
) {
  const repository = sourceOf(opened, given);
  const request = await withoutKeys(repository.root, await hooks.completeRequest(repository, given));
  const base = await baseFor(opened, request);
  await checkSettings(repository.root);
  const task = keepsTicketFromOutput(request) ? LEFT_OUT : request.task;
  const plan = makePlan(repository, { ...request, task });
  const sandbox = request.sandbox ?? { name: "<run>", branch: "cst/<run>", worktree: "<sandbox>" };
  const state = newRun(repository, request, plan, { id: "<run>", sandbox, base, head: base.commit });
  return {
    dryRun: true,
    composition: request.composition,
    base,
    route: plan.cell,
    checks: plan.checks,
    protect: [...plan.config.protect, ...plan.protect],
    skills: plan.skills.ids,
    limits: state.limits,
    steps: plan.steps.map((step) => ({
      name: step.name,
      kind: step.kind,
      if: step.if ?? null,
      command: "command" in step ? step.command : null,
      produces: step.produces,
      calls: callsOf(plan, state, step, attended),
    })),
  };
}

function callsOf(plan: Plan, state: Run, step: Step, attended: boolean) {
  const call = (name: string, pick: typeof modelFor, message: string) => {
    const role = roleIn(plan, name);
    const model = pick(plan, role, state.model ?? step.model);
    return {
      role: role.name,
      model,
      tools: toolsFor(plan, role),
      system: systemPrompt(plan, role, state.checkout),
      message,
    };
  };
  if (step.kind === "role") {
    const prompt = fillText(step.prompt ?? "", placeholderValues(plan, state, "<task file>"));
    return [
      call(
        step.role,
        modelFor,
        roleMessage(plan, state, step, { attended: isAttended(step, attended), prompt }),
      ),
    ];
  }
  if (step.kind !== "ralph") return [];
  const first = { number: 1, step: 0, author: "agent", from: state.head } as const;
  return [
    ...(step.loops ? [call(step.developer, modelFor, developerMessage(plan, state, first, {}))] : []),
    ...(step.reviewer
      ? [call(step.reviewer, reviewerModel, "<the task, the check results and the diff>")]
      : []),
  ];
}
