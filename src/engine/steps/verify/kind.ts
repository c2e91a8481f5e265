import * as z from "zod";
import { commonFormat, type StepKind, singleRoundStored } from "../kind.js";

const format = z.strictObject({
  check: z.null().describe("Empty for the run's own checks"),
  ...commonFormat,
});

const stored = singleRoundStored.extend({ kind: z.literal("verify") });

/** A bare `check`: one round of the run's own checks and rules. With no review, it cannot make work verified. */
export const verifyKind: StepKind<typeof format, typeof stored> = {
  key: "check",
  claims: (command) => command === null,
  format,
  stored,
  toStored: (step) => ({ name: "check", ...step, kind: "verify" }),
  traits: ({ developer }) => ({ roles: [developer], edits: "on-request", evidence: "gates" }),
  load: () => import("../rounds.js"),
};
