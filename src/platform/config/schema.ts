import * as z from "zod";
import { CATEGORIES, COMPLEXITIES, INTENTS } from "../../core/route.js";
import { durationField, effortField, patternField, textField } from "./fields.js";
import { forgeFields } from "./forge.js";
import { sandboxConfigSchema } from "./sandbox.js";
import { SKILLS_DEFAULTS } from "./skills-defaults.js";

const roleConfigSchema = z.strictObject({
  model: textField.optional().describe("The role's model, in place of the routed one"),
  effort: effortField.optional(),
  tools: z.array(textField).default([]).describe("More tools for the role, such as WebFetch or mcp__linear"),
  mcpConfig: textField.optional().describe("A file of MCP servers for the role, such as .mcp.json"),
});

export const termField = textField
  .max(200, "must be at most 200 characters")
  .regex(/^.*[\p{L}\p{N}].*[\p{L}\p{N}].*$/u, "must be one line with at least two letters or digits");

const rate = z.number().nonnegative();

const priceSchema = z.strictObject({
  input: rate.describe("US dollars per million uncached input tokens"),
  output: rate.describe("US dollars per million output tokens"),
  cacheRead: rate.optional().describe("Per million tokens read from the cache; 0.1 times input when absent"),
  cacheWrite5m: rate
    .optional()
    .describe("Per million tokens cached for 5 minutes; 1.25 times input when absent"),
  cacheWrite1h: rate.optional().describe("Per million tokens cached for an hour; 2 times input when absent"),
  fast: rate.optional().describe("What fast mode multiplies these prices by; 1 when absent"),
});

const AXES = [CATEGORIES, INTENTS, COMPLEXITIES];
const ROUTE_KEY = new RegExp(`^${AXES.map((values) => `(\\*|${values.join("|")})`).join("/")}$`);
const ROUTE_EXPECTED = `expected category/intent/complexity, such as bug/*/systemic, from ${AXES.map((values) => values.join("|")).join(" / ")}`;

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
  privacy: z
    .strictObject({
      terms: z
        .array(termField)
        .default([])
        .describe("Names that reach the model only as aliases; the repository's and the user's both apply"),
      ignore: z
        .array(patternField)
        .default([])
        .describe("Paths that `cst privacy scan` leaves out, as .gitignore patterns"),
      allowSecrets: z
        .array(patternField)
        .default([])
        .describe("Paths where a commit may add keys, such as test fixtures, as .gitignore patterns"),
      proxySubscription: z
        .boolean()
        .default(false)
        .describe("Lets a subscription login go through cst's local proxy; counts only in the user's config"),
    })
    .prefault({}),
  prices: z
    .record(z.string(), priceSchema)
    .default({})
    .describe(
      "Prices by model for budgets and cst explore, in place of the built-in ones or for models that it lacks",
    ),
  skills: z
    .strictObject({
      topK: z.int().min(0).default(SKILLS_DEFAULTS.topK).describe("The most skills in a prompt; 0 for none"),
      threshold: z
        .number()
        .min(0)
        .max(1)
        .default(SKILLS_DEFAULTS.threshold)
        .describe("The lowest score that counts as a match"),
      maxTokens: z
        .int()
        .min(0)
        .default(SKILLS_DEFAULTS.maxTokens)
        .describe("The budget for all skills in a prompt"),
      unusedDays: z
        .int()
        .min(0)
        .default(SKILLS_DEFAULTS.unusedDays)
        .describe("How old a skill that no run has used must be before prune lists it"),
    })
    .prefault({}),
  routes: z
    .record(z.string().regex(ROUTE_KEY), textField, {
      error: ({ code }) => (code === "invalid_key" ? ROUTE_EXPECTED : undefined),
    })
    .default({})
    .describe('Models by cell, in place of the built-in table: {"bug/*/systemic": "opus"}'),
});
export type Config = z.infer<typeof configSchema>;

/** The settings that count only in the user's own file: a repository must not decide them for whoever clones it. */
export const USER_ONLY = ["allowExtraUsage", "privacy.proxySubscription"];

/** The lists that protect something. Both files' apply, so that a repository cannot lift what the user has set. */
export const JOINED_LISTS = [
  "protect",
  "testFiles",
  "privacy.terms",
  "sandbox.doWithout",
  "adoFields.skipPrefixes",
  "adoFields.skipFields.system",
  "adoFields.skipFields.template",
  "adoFields.skipFields.custom",
];
