import * as z from "zod";
import { durationField, effortField, patternField, textField } from "./fields.js";
import { forgeFields } from "./forge.js";
import { priceFields } from "./prices.js";
import { privacyFields } from "./privacy.js";
import { routingFields } from "./routing.js";
import { sandboxConfigSchema } from "./sandbox.js";
import { skillsFields } from "./skills.js";

const roleConfigSchema = z.strictObject({
  model: textField.optional().describe("The role's model, in place of the routed one"),
  effort: effortField.optional(),
  tools: z.array(textField).default([]).describe("More tools for the role, such as WebFetch or mcp__linear"),
  mcpConfig: textField.optional().describe("A file of MCP servers for the role, such as .mcp.json"),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional(),
  checks: z
    .array(textField)
    .optional()
    .describe("Commands that must exit 0; detected from the project when absent"),
  protect: z
    .array(patternField)
    .default([])
    .describe("Paths that a run must not change, as .gitignore patterns"),
  testFiles: z
    .array(patternField)
    .default([])
    .describe("More paths to treat as tests, as .gitignore patterns"),
  allowLargeFiles: z
    .array(textField)
    .default([])
    .describe("Paths that may be committed though they are over 50 MB, as .gitignore patterns"),
  testChanges: z
    .enum(["block", "reviewed"])
    .default("block")
    .describe('With "reviewed", re-pinned tests that the reviewer ties to the task end a run done'),
  model: textField.optional().describe("The model for every role, in place of the routed one"),
  maxIterations: z.int().min(1).default(5).describe("Rounds of develop, check and review in a run"),
  maxCost: z.number().positive().default(10).describe("US dollars for a whole run"),
  allowExtraUsage: z
    .boolean()
    .default(false)
    .describe(
      "Lets runs go on when a subscription starts on paid extra usage; counts only in the user's config",
    ),
  maxTime: durationField.default("2h").describe("Working time for a whole run"),
  idleTimeout: durationField.default("15m").describe("How long an agent or a check may stay silent"),
  notify: textField.optional().describe("A shell command to run when a run ends or waits for you"),
  roles: z.record(z.string(), roleConfigSchema).default({}).describe("Settings for each role, by name"),
  sandbox: sandboxConfigSchema.prefault({}),
  handoff: z
    .strictObject({
      alwaysInScope: z
        .array(patternField)
        .default([])
        .describe(
          'Paths that a fix may change besides its "Files in play" and tests, as .gitignore patterns',
        ),
    })
    .prefault({}),
  ...forgeFields,
  ...privacyFields,
  ...priceFields,
  ...skillsFields,
  ...routingFields,
});
export type Config = z.infer<typeof configSchema>;

/** The settings that count only in the user's own file: a repository must not decide them for whoever clones it. */
export const USER_ONLY = ["allowExtraUsage", "privacy.proxySubscription"];
