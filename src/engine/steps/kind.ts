import * as z from "zod";
import { durationField, effortField, textField } from "../../platform/config/fields.js";
import type { Run, StepProgress } from "../../runs/schema.js";
import type { ActiveRun } from "../active-run.js";
import type { Plan } from "../plan/plan.js";

/** All that the engine knows about a kind of step. Each kind has a folder here and a line in registry.ts. */
export interface StepKind<Format extends z.ZodType, Stored extends z.ZodType> {
  /** The key that the step is written under in a composition. */
  key: string;
  /** Among kinds that share a key, whether its value means this one. The kind without `claims` gets the rest. */
  claims?(value: unknown, flags: StepFlags): boolean;
  /** The step as users write it. If the key's value may be null, the key may be written as a bare word. */
  format: Format;
  /** The written fields that may hold placeholders. */
  templates?: Record<string, "text" | "shell">;
  /** Fields that look as if they would work here, each with why it cannot. */
  refuses?(fields: Record<string, unknown>): Record<string, string | false>;
  /** The step as a run's plan stores it. Old plans must still open, so a new field is optional. */
  stored: Stored;
  toStored(written: z.output<Format>, flags: StepFlags): z.input<Stored>;
  traits(step: z.output<Stored>): StepTraits;
  /** Loaded on demand, as many commands read a plan and never run it. */
  load(): Promise<StepRunner<z.output<Stored>>>;
}

/** What the command line says about a composition's steps. */
export interface StepFlags {
  /** The name of the role that `{role}` stands for. */
  givenRole?: string;
  /** Makes a loop begin by checking and reviewing the work that is there. */
  reviewFirst?: boolean;
  /** Whether the branch may hold work when the step begins. */
  followsWork?: boolean;
}

/** The rest of the engine goes by these, never by a step's kind. */
export interface StepTraits {
  /** The roles that it may call. The first gets the user's requests for changes. */
  roles: string[];
  /** Who edits the sandbox in it. `on-request` is its first role, when the user asks for changes. */
  edits: "role" | "on-request" | "command" | "never";
  /**
   * What it shows about a commit. A step with `command` stores its result as `check` in its progress. One with
   * `gates` calls `playRounds`, and one with `review` does so with a reviewer.
   */
  evidence: "none" | "command" | "gates" | "review";
  /** Whether it is a conversation when a person is at the terminal. */
  interactive?: boolean;
  /** Whether it holds back the later steps until a person says yes. */
  awaitsApproval?: boolean;
  /** Whether it sends the work out, so that the evidence must be about the branch's tip first. */
  publishes?: boolean;
}

export interface StepRunner<Step> {
  /** Does the step, or the rest of it after a crash. It throws a `Halt` to end the run. */
  runStep(run: ActiveRun, step: Placed<Step>): Promise<StepResult>;
  /** Without it, `--dry-run` shows only the step's name. */
  preview?(step: Step, context: PreviewContext): StepPreview;
}

/** `back` sends the run's note to the last role that worked. */
export type StepResult = "done" | "skipped" | "back";

/** A step with its place in the plan, from 0. */
export type Placed<Step> = Step & { index: number };

export interface PreviewContext {
  plan: Plan;
  state: Run;
  attended: boolean;
}

/** What `--dry-run` shows of a step. */
export interface StepPreview {
  /** In `--json`, where it is not the kind's own name. */
  kind?: string;
  command?: string;
  calls?: { role: string; model: string; message: string }[];
}

/** Stands for the role that the user gave with `--role` or `--idea`. */
export const GIVEN_ROLE = "{role}";

export const REVIEWER = "reviewer";

export const documentNames = z.array(
  textField.regex(/^\w[\w.-]*$/, "expected a file name such as spec.md, without folders"),
);

/** The fields that users may write on any step. */
export const commonFormat = {
  name: textField.optional().describe("What the step is called in progress lines and by rewind"),
  if: textField.optional().describe("A shell command; the step is skipped unless it exits 0"),
  produces: documentNames.optional().describe("Documents in .cst/work/ that the step fails without"),
  model: textField.optional(),
  effort: effortField.optional(),
  maxCost: z.number().positive().optional().describe("US dollars for this step"),
  maxTime: durationField.optional().describe("Working time for this step"),
};

export const commonStored = z.object({
  name: z.string(),
  if: z.string().optional(),
  produces: z.array(z.string()).default([]),
  model: z.string().optional(),
  effort: z.string().optional(),
  maxCost: z.number().optional(),
  maxTime: z.string().optional(),
});

/** For a step that judges the work once. Its developer is called only when the user asks for changes. */
export const singleRoundStored = commonStored.extend({
  developer: z.string().default("developer_single"),
  start: z.enum(["develop", "review"]).default("review"),
  loops: z.boolean().default(false),
});

export type StepSettings = z.infer<typeof commonStored>;

/** A step of any kind. */
export type AnyStep = Placed<StepSettings>;

export function progressOf({ steps }: Run, { index, name }: AnyStep): StepProgress {
  return steps[index] ?? { name, status: "pending" };
}
