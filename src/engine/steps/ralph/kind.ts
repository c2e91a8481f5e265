import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { isRecord } from "../../../text/json.js";
import { commonFormat, commonStored, type StepKind } from "../kind.js";

const format = z.strictObject({
  ralph: z
    .strictObject({
      developer: textField.optional(),
      reviewer: textField.optional(),
      start: z.enum(["develop", "review"]).optional().describe("With review, existing work is judged first"),
    })
    .nullable(),
  maxIterations: z.int().min(1).optional(),
  ...commonFormat,
});

const stored = commonStored.extend({
  kind: z.literal("ralph"),
  developer: z.string().default("developer_single"),
  reviewer: z.string().default("reviewer"),
  start: z.enum(["develop", "review"]).default("develop"),
  loops: z.boolean().default(true),
  maxIterations: z.number().optional(),
});

/** The loop: develop, check and review, until the work is approved or something ends the run. */
export const ralphKind: StepKind<typeof format, typeof stored> = {
  key: "ralph",
  format,
  stored,
  toStored: (step, { reviewFirst }) => ({
    name: "ralph",
    ...step,
    ...step.ralph,
    ...(reviewFirst && { start: "review" }),
    kind: "ralph",
  }),
  traits: ({ developer, reviewer }) => ({ roles: [developer, reviewer], edits: "role", evidence: "review" }),
  load: () => import("../rounds.js"),
};

/** Older plans store a `review` or a `verify` step as a `ralph` that does not loop. */
export function withOwnKind(step: unknown): unknown {
  if (!isRecord(step) || step.kind !== "ralph" || step.loops !== false) return step;
  return { ...step, kind: step.reviewer === null ? "verify" : "review" };
}
