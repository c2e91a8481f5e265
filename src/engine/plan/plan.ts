import { join } from "node:path";
import * as z from "zod";
import { classify } from "../../core/classify.js";
import { CATEGORIES, COMPLEXITIES, INTENTS } from "../../core/route.js";
import { checksInForce } from "../../ecosystems/detect.js";
import { loadConfig } from "../../platform/config/load.js";
import { type Config, configSchema } from "../../platform/config/schema.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { readState, writeState } from "../../platform/state.js";
import { redactStrings } from "../../privacy/secrets/redact.js";
import { runPath } from "../../runs/paths.js";
import { recallSkills } from "../../skills/recall.js";
import { CstError } from "../../text/errors.js";
import { type Step, stepSchema, traitsOf, verifies } from "../steps/registry.js";
import { readGuidance } from "./guidance.js";
import { checkRoleConfig } from "./role-config.js";
import { roleIn, roleSchema, writesCode } from "./roles.js";
import { planSteps, type StepsRequest } from "./steps.js";

export const planSchema = z.object({
  version: z.literal(1),
  task: z.string(),
  cell: z.object({ category: z.enum(CATEGORIES), intent: z.enum(INTENTS), complexity: z.enum(COMPLEXITIES) }),
  config: configSchema,
  checks: z.array(z.string()),
  /** Protected on top of the config's paths. */
  protect: z.array(z.string()),
  steps: z.array(stepSchema),
  roles: z.record(z.string(), roleSchema),
  guidance: z.array(z.object({ path: z.string(), text: z.string() })),
  scaffold: z.string(),
  documents: z.record(z.string(), z.string()),
  skills: z.object({ ids: z.array(z.string()), text: z.string(), problems: z.array(z.string()) }),
});

/** Everything that instructs a run or decides its verdict. It is read from the user's side once, so no agent can edit it. */
export type Plan = Readonly<Omit<z.infer<typeof planSchema>, "config"> & { config: Readonly<Config> }>;

export interface PlanRequest extends StepsRequest {
  task: string;
  /** The user's own words, where `task` wraps them in more. Routing and skills go by these. */
  subject?: string;
  /** In place of the configured or detected ones; empty for none at all. */
  checks?: string[];
  /** More protected paths, as .gitignore patterns. The caller explains them in the task. */
  protect?: string[];
  /** Files to put in `.cst/work/` before the first step. */
  documents?: Record<string, string>;
}

export function makePlan({ root }: Repository, request: PlanRequest): Plan {
  const config = loadConfig(root);
  const { steps, roles } = planSteps(root, request);
  checkRoleConfig(root, config, Object.values(roles));
  const checks = request.checks ?? checksInForce(root, config).checks;
  if (checks.length === 0 && !request.checks && steps.some(verifies)) {
    throw new CstError(
      "no-checks",
      "cst found no check to judge the work by, such as a test script.",
      'Name one with --check "<command>" or "checks" in .cst/config.json. With --no-check, a run can end done but never verified.',
    );
  }
  const subject = request.subject ?? request.task;
  const { category, intent, complexity } = classify(subject);
  const { matches, text, problems } = recallSkills({ root, query: subject, config });
  return {
    version: 1,
    task: request.task,
    cell: { category, intent, complexity },
    config,
    checks,
    protect: request.protect ?? [],
    steps,
    roles,
    guidance: redactStrings(readGuidance(root)),
    scaffold: readText(join(root, ".cst", "scaffold.md"))?.trim() ?? "",
    documents: request.documents ?? {},
    skills: { ids: matches.map(({ id }) => id), text, problems },
  };
}

/**
 * The settings that a resumed run takes from today's config: a denial tells the user what to allow, and the run
 * must then see it. Those that decide the verdict stay as they were.
 */
export function currentSettings({ sandbox, roles, notify, prices, privacy, forge, allowLargeFiles }: Config) {
  return { sandbox, roles, notify, prices, privacy, forge, allowLargeFiles };
}

type PlanChange = Partial<Pick<Plan, "task" | "protect" | "steps">> & {
  settings?: Partial<ReturnType<typeof currentSettings>>;
};

/** The one place that changes a plan, and only for what the user said. In place: the verifier holds its config. */
export function amendPlan(plan: Plan, { settings, ...parts }: PlanChange): void {
  Object.assign(plan, parts);
  Object.assign(plan.config, settings);
}

/** Whether a step changes, checks or publishes commits. The others can run in the user's own checkout. */
export function needsBranch(plan: Plan, step: Step): boolean {
  const { roles, edits, evidence, publishes } = traitsOf(step);
  const writes = edits === "command" || roles.some((name) => writesCode(roleIn(plan, name)));
  return writes || evidence !== "none" || publishes;
}

export function savePlan(repository: Repository, id: string, plan: Plan): void {
  writeState(runPath(repository, id, "plan.json"), plan, { spare: true });
}

export function loadPlan(repository: Repository, id: string): Plan {
  const plan = readState(runPath(repository, id, "plan.json"), planSchema);
  if (plan) return plan;
  throw new CstError(
    "state-damaged",
    `Run ${id} has lost its plan.json.`,
    `Its work is still in its sandbox: cst sandbox status ${id}`,
  );
}
