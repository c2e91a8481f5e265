import * as z from "zod";
import { sumUsd } from "../claude/prices.js";
import { findingSchema, reviewSchema, roleReportSchema } from "../evidence/answers.js";
import { confinementLevelSchema, verificationSchema } from "../evidence/evidence.js";
import { checkResultSchema } from "../evidence/gates/checks.js";
import { largeFileSchema } from "../evidence/gates/large-files.js";
import { leftOutSchema } from "../evidence/gates/left-out.js";
import { testChangeSchema } from "../evidence/gates/test-changes.js";
import { asEndingCode, OUTCOMES } from "../evidence/outcome.js";
import { publicationSchema, ticketSchema } from "../forges/ticket.js";

/** A run changes only through `RunRecorder`. */
type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;

export type Plain<T> = T extends object ? { -readonly [Key in keyof T]: Plain<T[Key]> } : T;

/** A part of a run, for code that only reads it but declares plain arrays, as the gates do. */
export function asPlain<Part>(part: Part): Plain<Part> {
  return part as Plain<Part>;
}

const endingSchema = z.object({
  outcome: z.enum(OUTCOMES),
  /** Stable, for scripts. */
  code: z.string().transform(asEndingCode),
  /** One sentence, for people. */
  reason: z.string(),
  /** What to do about it, where the outcome alone does not say. */
  hint: z.string().optional(),
  /** The command to run next, where it is not the usual one. */
  next: z.string().optional(),
  resetsAt: z.string().optional(),
  /** Set when the cost or time limit that was reached is the whole batch's. */
  batchLimit: z.boolean().optional(),
});
export type Ending = z.infer<typeof endingSchema>;

const limitsSchema = z.object({
  maxIterations: z.number(),
  maxCost: z.number(),
  maxTimeMs: z.number(),
  idleMs: z.number(),
});
export type Limits = z.infer<typeof limitsSchema>;

const callSchema = z.object({
  /** Calls with one key are attempts at the same piece of work. */
  key: z.string(),
  step: z.number(),
  round: z.number().optional(),
  role: z.string(),
  model: z.string(),
  session: z.string(),
  startedAt: z.string(),
  durationMs: z.number(),
  /** False while the session can still be continued. */
  closed: z.boolean(),
  spend: z.object({
    requests: z.number(),
    input: z.number(),
    output: z.number(),
    cacheWrite5m: z.number(),
    cacheWrite1h: z.number(),
    cacheRead: z.number(),
    costUsd: z.number(),
  }),
  /** The models that `spend` holds at a stand-in price. */
  unpricedModels: z.array(z.string()).optional(),
  /** Whether `spend` holds an estimate of output that was never counted. */
  estimated: z.boolean().optional(),
  /** Whether a reply was a subscription's paid extra usage. */
  extraUsage: z.boolean().optional(),
  tools: z.record(z.string(), z.number()),
  /** How many names and secrets were kept from the model. */
  replacements: z.object({ names: z.number(), secrets: z.number() }).optional(),
});
export type CallRecord = Frozen<z.infer<typeof callSchema>>;

/** A round fills in from top to bottom, so a resumed run goes on at the first missing field. */
const roundSchema = z.object({
  number: z.number(),
  step: z.number(),
  /** A person's round checks and reviews work that is already there; it does not count against the limit. */
  author: z.enum(["agent", "person"]),
  /** The commit that the round began from. */
  from: z.string(),
  /** What the user told the developer for this round. */
  note: z.string().optional(),
  report: roleReportSchema.optional(),
  commit: z.string().optional(),
  tree: z.string().optional(),
  /** Found before the checks, which then do not run. */
  largeFiles: z.array(largeFileSchema).optional(),
  /** The files that the developer was told no commit holds. */
  toldOf: z.array(z.string()).optional(),
  verification: verificationSchema.optional(),
  /** The developer's answer when asked to undo or explain changed tests. */
  justification: z.string().optional(),
  review: reviewSchema.optional(),
  result: z.string().optional(),
});
export type Round = Frozen<z.infer<typeof roundSchema>>;

const stepSchema = z.object({
  name: z.string(),
  status: z.enum(["pending", "running", "done", "skipped"]),
  /** The commit and the working time at which the step began. */
  from: z.string().optional(),
  fromMs: z.number().optional(),
  /** The working time that a finished step took, for when it is reopened. */
  tookMs: z.number().optional(),
  /** Whether it was a person who skipped it, not its condition. */
  waived: z.boolean().optional(),
  /** What a role and the user have said to each other in this step. */
  notes: z.array(z.string()).optional(),
  /** A role's report, and the fields that the step asked it for. */
  summary: z.string().optional(),
  answer: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
  check: checkResultSchema.extend({ commit: z.string() }).optional(),
  approved: z.boolean().optional(),
  /** What is saved but not yet acted on. After a kill the step goes on from it; after an ending it tries anew. */
  unhandled: z.enum(["report", "question", "round"]).optional(),
  /** What it wrote in `.cst/work/`. */
  documents: z.array(z.string()).optional(),
});
export type StepProgress = Frozen<z.infer<typeof stepSchema>>;

export const runSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  title: z.string(),
  composition: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  /** The working tree that the run was started from. */
  checkout: z.string(),
  sandbox: z.object({ name: z.string(), branch: z.string(), worktree: z.string() }),
  base: z.object({ ref: z.string(), commit: z.string(), tree: z.string() }),
  /** Whether the run works in `checkout` itself, with no sandbox and no commits. */
  inPlace: z.boolean().optional(),
  limits: limitsSchema,
  /** The limits that the user gave by flag, which the steps' own then yield to. */
  liftedStepLimits: z.array(z.string()),
  /** The user's choice for every role. */
  model: z.string().optional(),
  /** Patterns of the test files whose changes the user has accepted. */
  allowTestChanges: z.array(z.string()),
  /** The changes that the user accepted at the terminal. */
  acceptedTestChanges: z.array(testChangeSchema),
  ignoredFindings: z.array(findingSchema),
  /** The ids of the skills in the prompts. */
  skills: z.array(z.string()),
  /** What the user said on resuming, until a role has been told. */
  note: z.string().optional(),
  /** The key of the batch task that this run is for. */
  batchTask: z.string().optional(),
  ticket: ticketSchema.optional(),
  /** Which work a `pr` step publishes; finished work when absent. */
  publish: z.enum(["finished", "even-failed", "never"]).optional(),
  pullRequest: publicationSchema.optional(),
  confinement: confinementLevelSchema.optional(),
  /** Where the confinement differed from what its level promises. */
  confinementNotes: z.array(z.string()).optional(),
  /** What ran without the guard. Such a run can never go on. */
  unguarded: z.string().optional(),
  payer: z.string().optional(),
  prepared: z.boolean(),
  baseline: z.array(checkResultSchema).optional(),
  steps: z.array(stepSchema),
  rounds: z.array(roundSchema),
  calls: z.array(callSchema),
  /** The last commit that cst saw on the branch. */
  head: z.string(),
  change: z.object({ files: z.number(), insertions: z.number(), deletions: z.number() }).optional(),
  /** Edits in the sandbox that `head` does not hold. */
  leftOut: z.array(leftOutSchema).optional(),
  /** What a person had edited, on top of the commit `on`, when the run went on from the middle of a step. */
  editsByHand: z.array(z.object({ on: z.string(), paths: z.array(z.string()) })).optional(),
  /** What only the user's Claude Code hooks wrote, and the folder that it was moved to. */
  hookFiles: z.object({ files: z.array(z.string()), keptIn: z.string() }).optional(),
  /** Time spent working, without pauses. */
  workedMs: z.number(),
  /** Absent while the run works, and after it was killed. */
  ending: endingSchema.optional(),
});
export type Run = Frozen<z.infer<typeof runSchema>>;

export function costOf(calls: readonly CallRecord[]): number {
  return sumUsd(calls.map(({ spend }) => spend.costUsd));
}
