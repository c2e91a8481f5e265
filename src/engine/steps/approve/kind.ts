import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { commonFormat, commonStored, documentNames, type StepKind } from "../kind.js";

const format = z.strictObject({
  approve: textField.nullable().describe("The question to ask"),
  show: documentNames.optional().describe("Documents to show with it"),
  ...commonFormat,
});

const stored = commonStored.extend({
  kind: z.literal("approve"),
  question: z.string(),
  show: z.array(z.string()).default([]),
});
export type ApproveStep = z.infer<typeof stored>;

/** Waits for a person's yes. A request for changes sends the run back to the last role before it. */
export const approveKind: StepKind<typeof format, typeof stored> = {
  key: "approve",
  format,
  templates: { approve: "text" },
  stored,
  toStored: (step) => ({ name: "approve", ...step, kind: "approve", question: step.approve ?? "Go on?" }),
  traits: () => ({ roles: [], edits: "never", evidence: "none", awaitsApproval: true }),
  load: () => import("./run.js"),
};
