import * as z from "zod";

const common = {
  name: z.string(),
  if: z.string().optional(),
  produces: z.array(z.string()).default([]),
  model: z.string().optional(),
  effort: z.string().optional(),
  maxCost: z.number().optional(),
  maxTime: z.string().optional(),
};

/** A step as the engine runs it, and as a run's plan stores it. */
export const stepSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("role"),
    role: z.string(),
    prompt: z.string().optional(),
    interactive: z.boolean().default(true),
    answer: z.record(z.string(), z.union([z.string(), z.tuple([z.string()])])).optional(),
    ...common,
  }),
  z.object({
    kind: z.literal("ralph"),
    developer: z.string().default("developer_single"),
    /** Null leaves the review out, so the work cannot end verified. */
    reviewer: z.string().nullable().default("reviewer"),
    start: z.enum(["develop", "review"]).default("develop"),
    /** False judges the work once, and calls the developer only when the user asks. */
    loops: z.boolean().default(true),
    maxIterations: z.number().optional(),
    ...common,
  }),
  z.object({ kind: z.literal("run"), command: z.string(), ...common }),
  z.object({ kind: z.literal("check"), command: z.string(), ...common }),
  z.object({
    kind: z.literal("approve"),
    question: z.string(),
    show: z.array(z.string()).default([]),
    ...common,
  }),
  z.object({ kind: z.literal("pr"), ...common }),
]);

export type Step = z.infer<typeof stepSchema>;
export type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

/** Stands for the role that the user gave with `--role` or `--idea`. */
export const GIVEN_ROLE = "{role}";

export function rolesOf(step: Step): string[] {
  if (step.kind === "role") return [step.role];
  return step.kind === "ralph" ? [step.developer, ...(step.reviewer ? [step.reviewer] : [])] : [];
}
