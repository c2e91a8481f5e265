import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { commonFormat, GIVEN_ROLE, REVIEWER, type StepKind, singleRoundStored } from "../kind.js";

/** What cst itself writes about each round. */
const JOURNAL = ["comments.md", "ralph-log.md"];

const format = z.strictObject({
  role: textField.describe("reviewer: checks and reviews the work once"),
  prompt: textField.optional().describe("More instructions for the reviewer"),
  interactive: z.literal(false).optional(),
  ...commonFormat,
});

const stored = singleRoundStored.extend({
  kind: z.literal("review"),
  reviewer: z.string(),
  prompt: z.string().optional(),
});

/** `role: reviewer`: one round of checks and a review, which fails the run unless it passes. */
export const reviewKind: StepKind<typeof format, typeof stored> = {
  key: "role",
  claims: (role, { givenRole, followsWork }) =>
    String(role === GIVEN_ROLE && followsWork ? givenRole : role).toLowerCase() === REVIEWER,
  format,
  templates: { prompt: "text" },
  refuses: ({ answer, interactive, produces }) => ({
    answer: answer !== undefined && "A review's answer is its verdict and its findings.",
    interactive: interactive === true && "A review always runs unattended.",
    produces:
      Array.isArray(produces) &&
      produces.some((name) => !JOURNAL.includes(name)) &&
      "A reviewer writes nothing; cst keeps its review as comments.md.",
  }),
  stored,
  toStored: (step) => ({
    name: "review",
    ...step,
    kind: "review",
    reviewer: step.role === GIVEN_ROLE ? GIVEN_ROLE : REVIEWER,
  }),
  traits: ({ developer, reviewer }) => ({
    roles: [developer, reviewer],
    edits: "on-request",
    evidence: "review",
  }),
  load: () => import("../rounds.js"),
};
