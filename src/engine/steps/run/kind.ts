import * as z from "zod";
import { textField } from "../../../platform/config/fields.js";
import { clip, firstLine } from "../../../text/text.js";
import { commonFormat, commonStored, type StepKind } from "../kind.js";

const format = z.strictObject({
  run: textField.describe("A shell command, run confined in the sandbox"),
  ...commonFormat,
});

const stored = commonStored.extend({ kind: z.literal("run"), command: z.string() });
export type RunStep = z.infer<typeof stored>;

/** A shell command in the sandbox. What it changes is committed. */
export const runKind: StepKind<typeof format, typeof stored> = {
  key: "run",
  format,
  templates: { run: "shell" },
  stored,
  toStored: (step) => ({ name: clip(firstLine(step.run), 40), ...step, kind: "run", command: step.run }),
  traits: () => ({ roles: [], edits: "command", evidence: "none" }),
  load: () => import("./run.js"),
};
