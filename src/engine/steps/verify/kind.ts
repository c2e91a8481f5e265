import * as z from "zod";
import { commonFormat, commonStored, type StepKind } from "../kind.js";

const format = z.strictObject({
  check: z.null().describe("Empty for the run's own checks"),
  ...commonFormat,
});

const stored = commonStored.extend({
  kind: z.literal("verify"),
  developer: z.string().default("developer_single"),
});

/** A bare `check`: one round of the run's own checks and rules. With no review, it cannot make work verified. */
export const verifyKind: StepKind<typeof format, typeof stored> = {
  key: "check",
  claims: (command) => command === null,
  format,
  templates: {},
  stored,
  toStored: (step) => ({ name: "check", ...step, kind: "verify" }),
  traits: ({ developer }) => ({ roles: [developer], edits: "on-request", evidence: "gates" }),
  load: async () => {
    const { playRounds } = await import("../../rounds/play.js");
    return {
      runStep: (run, step) => playRounds(run, { ...step, start: "review", loops: false }),
      preview: () => ({ kind: "ralph", calls: [] }),
    };
  },
};
