import { checkSettings } from "../platform/config/no-effect.js";
import type { Repository } from "../platform/repository.js";
import { keepsTicketFromOutput, LEFT_OUT } from "../runs/private-ticket.js";
import { systemPrompt, toolsFor } from "./agent/session.js";
import type { RunHooks } from "./hooks.js";
import { makePlan } from "./plan/plan.js";
import { roleIn } from "./plan/roles.js";
import { newRun, type StartRequest } from "./setup/new-run.js";
import { baseFor, sourceOf } from "./setup/place.js";
import { withoutKeys } from "./setup/privacy.js";
import type { PreviewContext } from "./steps/kind.js";
import { type Step, stepKindOf } from "./steps/registry.js";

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
    steps: await Promise.all(plan.steps.map((step) => previewStep(step, { plan, state, attended }))),
  };
}

async function previewStep(step: Step, context: PreviewContext) {
  const { plan, state } = context;
  const { preview } = await stepKindOf(step).load();
  const { kind = step.kind, command, calls = [] } = preview?.(step, context) ?? {};
  return {
    name: step.name,
    kind,
    if: step.if ?? null,
    command: command ?? null,
    produces: step.produces,
    calls: calls.map(({ role: name, model, message }) => {
      const role = roleIn(plan, name);
      const system = systemPrompt(plan, role, state.checkout);
      return { role: role.name, model, tools: toolsFor(plan, role), system, message };
    }),
  };
}
