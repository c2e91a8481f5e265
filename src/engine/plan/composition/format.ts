import * as z from "zod";
import { durationField, effortField, textField } from "../../../platform/config/fields.js";

const documents = z.array(
  textField.regex(/^\w[\w.-]*$/, "expected a file name such as spec.md, without folders"),
);

const common = {
  name: textField.optional().describe("What the step is called in progress lines and by rewind"),
  if: textField.optional().describe("A shell command; the step is skipped unless it exits 0"),
  produces: documents.optional().describe("Documents in .cst/work/ that the step fails without"),
  model: textField.optional(),
  effort: effortField.optional(),
  maxCost: z.number().positive().optional().describe("US dollars for this step"),
  maxTime: durationField.optional().describe("Working time for this step"),
};

/** Steps as users write them. Each is known by the one key that it is listed under here. */
export const STEP_FORMATS = {
  role: z.strictObject({
    role: textField.describe("A role's name, or {role} for the one given with --role"),
    prompt: textField.optional().describe("More instructions for this step"),
    interactive: z.boolean().optional().describe("False keeps the role unattended even at a terminal"),
    answer: z
      .record(z.string().regex(/^\w+$/), z.union([textField, z.tuple([textField])]))
      .optional()
      .describe("More fields for the role's answer, each with what it should hold; in [brackets] for a list"),
    ...common,
  }),
  ralph: z.strictObject({
    ralph: z
      .strictObject({
        developer: textField.optional(),
        reviewer: textField.optional(),
        start: z
          .enum(["develop", "review"])
          .optional()
          .describe("With review, existing work is judged first"),
      })
      .nullable(),
    maxIterations: z.int().min(1).optional(),
    ...common,
  }),
  run: z.strictObject({ run: textField.describe("A shell command, run confined in the sandbox"), ...common }),
  check: z.strictObject({
    check: textField
      .nullable()
      .describe("A command that must pass in the check tree; empty for the run's own checks"),
    ...common,
  }),
  approve: z.strictObject({
    approve: textField.nullable().describe("The question to ask"),
    show: documents.optional().describe("Documents to show with it"),
    ...common,
  }),
  pr: z.strictObject({ pr: z.null(), ...common }),
};

/** Steps that need no value, and so may be written as a bare word. */
const BARE_STEPS = ["ralph", "check", "approve", "pr"] as const;

export function compositionFormat<Step extends z.ZodType>(step: Step) {
  return z.strictObject({
    version: z.literal(1).optional(),
    name: z.string().optional().describe("For readers; the file's name is what counts"),
    description: z.string().optional(),
    steps: z.array(step).min(1).max(200),
  });
}

/** @public The whole file, for editors. */
export const compositionSchema = compositionFormat(
  z.union([z.enum(BARE_STEPS), ...Object.values(STEP_FORMATS)]),
);

export const PLACEHOLDERS = [
  "task",
  "task_file",
  "title",
  "run",
  "branch",
  "worktree",
  "work",
  "base",
  "base_commit",
  "role",
] as const;
