import * as z from "zod";
import { commonFormat, commonStored, type StepKind } from "../kind.js";

const format = z.strictObject({ pr: z.null(), ...commonFormat });

const stored = commonStored.extend({ kind: z.literal("pr") });

/** Opens a draft pull request. The engine knows no forge, so a hook does the work. */
export const prKind: StepKind<typeof format, typeof stored> = {
  key: "pr",
  format,
  stored,
  toStored: (step) => ({ name: "pr", ...step, kind: "pr" }),
  traits: () => ({ roles: [], edits: "never", evidence: "none", publishes: true }),
  load: async () => ({ runStep: (run, step) => run.hooks.prStep(run, step) }),
};
