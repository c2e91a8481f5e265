import { atLeast, route } from "../../core/route.js";
import type { Config } from "../../platform/config/schema.js";
import type { Plan } from "../plan/plan.js";
import type { Role } from "../plan/roles.js";

/** The user's settings for a role. Those for `developer` also cover the solo developer. */
export function roleConfig({ roles }: Config, name: string): Config["roles"][string] | undefined {
  return roles[name] ?? (name === "developer_single" ? roles.developer : undefined);
}

/** The model that the user chose for a role, if any. `given` is from a flag or a step. */
export function chosenModel({ config }: Plan, role: Role, given: string | undefined): string | undefined {
  return given ?? roleConfig(config, role.name)?.model ?? role.model ?? config.model;
}

/** The user's choice, else the cheapest model that fits the task. */
export function modelFor(plan: Plan, role: Role, given: string | undefined): string {
  return (
    chosenModel(plan, role, given) ??
    route({ ...plan.cell, intent: role.intent ?? plan.cell.intent }, plan.config.routes)
  );
}

export function reviewerModel(plan: Plan, role: Role, given: string | undefined): string {
  return atLeast(modelFor(plan, role, given), "sonnet");
}
