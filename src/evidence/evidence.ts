import * as z from "zod";
import { COMMIT_GATES, type GATES } from "./gates/index.js";

export type GateId = keyof typeof GATES;
export type CommitGateId = keyof typeof COMMIT_GATES;

/** What cst saw, for each gate. */
export type Evidence = { [Id in GateId]: z.infer<(typeof GATES)[Id]["schema"]> };

/** What the verifier saw of one commit. */
export type Verification = { commit: string } & Pick<Evidence, CommitGateId>;

/** As a round stores it. Every version of cst has stored the required gates; an older round lacks the others. */
export const verificationSchema = z
  .object({
    commit: z.string(),
    ...(Object.fromEntries(
      Object.entries(COMMIT_GATES).map(([id, { schema }]) => [id, schema.optional()]),
    ) as {
      [Id in CommitGateId]: z.ZodOptional<z.ZodType<Evidence[Id]>>;
    }),
  })
  .required({
    checks: true,
    protectedPaths: true,
    secrets: true,
    testChanges: true,
    newTestsFailOnBase: true,
  });

/**
 * `os`: writes are confined by the operating system.
 * `rules`: there is no OS sandbox, so the agent's shell is limited to the checks and read-only commands.
 */
export const confinementLevelSchema = z.enum(["os", "rules"]);
export type ConfinementLevel = z.infer<typeof confinementLevelSchema>;
