import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { clip, firstLine } from "../../../text/text.js";
import { commonFormat, commonStored, type StepKind } from "../kind.js";

const format = z.strictObject({
  check: textField.describe("A command that must pass in the check tree"),
  ...commonFormat,
});

const stored = commonStored.extend({ kind: z.literal("check"), command: z.string() });
export type CheckStep = z.infer<typeof stored>;

/** A command that must pass on the branch's tip, in the check tree. */
export const checkKind: StepKind<typeof format, typeof stored> = {
  key: "check",
  format,
  templates: { check: "shell" },
  stored,
  toStored: (step) => ({
    name: clip(firstLine(step.check), 40),
    ...step,
    kind: "check",
    command: step.check,
  }),
  traits: () => ({ roles: [], edits: "never", evidence: "command" }),
  load: () => import("./run.js"),
};
