import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { commonFormat, commonStored, GIVEN_ROLE, REVIEWER, type StepKind } from "../kind.js";

const format = z.strictObject({
  role: textField.describe("A role's name, or {role} for the one given with --role"),
  prompt: textField.optional().describe("More instructions for this step"),
  interactive: z.boolean().optional().describe("False keeps the role unattended even at a terminal"),
  answer: z
    .record(z.string().regex(/^\w+$/), z.union([textField, z.tuple([textField])]))
    .optional()
    .describe("More fields for the role's answer, each with what it should hold; in [brackets] for a list"),
  ...commonFormat,
});

const stored = commonStored
  .extend({
    kind: z.literal("role"),
    role: z.string(),
    prompt: z.string().optional(),
    interactive: z.boolean().default(true),
    answer: z.record(z.string(), z.union([z.string(), z.tuple([z.string()])])).optional(),
    /** For `--role reviewer` where there is no change to review: it reviews the code as it stands. */
    givesVerdict: z.boolean().optional(),
  })
  // A conversation gives no structured answer.
  .overwrite((step) => ({ ...step, interactive: step.interactive && !step.answer }));
export type RoleStep = z.infer<typeof stored>;

/** One role's turn: a conversation at the terminal, or unattended work that ends in a report. */
export const roleKind: StepKind<typeof format, typeof stored> = {
  key: "role",
  format,
  templates: { prompt: "text" },
  stored,
  toStored: (step, { givenRole = GIVEN_ROLE }) => ({
    name: step.role === GIVEN_ROLE ? givenRole : step.role,
    ...step,
    kind: "role",
    ...(step.role === GIVEN_ROLE && givenRole.toLowerCase() === REVIEWER && { givesVerdict: true }),
  }),
  traits: (step) => ({ roles: [step.role], edits: "role", evidence: "none", interactive: step.interactive }),
  load: () => import("./run.js"),
};
