import type { Ticket } from "../../forges/ticket.js";
import type { Config } from "../../platform/config/schema.js";
import type { Repository } from "../../platform/repository.js";
import type { Limits, Run } from "../../runs/schema.js";
import type { Base } from "../../sandbox/base.js";
import type { Sandbox } from "../../sandbox/record.js";
import { parseDuration } from "../../text/duration.js";
import { splitFrontMatter } from "../../text/markdown.js";
import { clip, headline } from "../../text/text.js";
import type { Plan, PlanRequest } from "../plan/plan.js";

/** What can be chosen both when a run starts and when it resumes. */
export interface RunOptions {
  limits?: Partial<Limits>;
  model?: string;
  allowTestChanges?: string[];
  wait?: boolean;
  allowExtraUsage?: boolean;
  /** Ends with a draft pull request; false skips a composition's own `pr` step. */
  pr?: boolean;
  /** With `pr`, publishes a run that fails too. */
  prIfFailed?: boolean;
}

export interface StartRequest extends PlanRequest, RunOptions {
  /** A ticket's number or URL. The ticket becomes the task, and `task` is added to it. */
  issue?: string;
  ticket?: Ticket;
  name?: string;
  batchTask?: string;
  /** A name to resolve, or a commit that the caller has made. */
  base?: string | Base;
  /** Works in this sandbox instead of a new one. */
  sandbox?: Sandbox;
  /** Works in the user's checkout: for roles that only read, or that a person attends. */
  inPlace?: boolean;
}

/** Where a run works, and what it starts from. */
export type RunPlace = Pick<Run, "id" | "sandbox" | "base" | "head">;

/** What the flags say about `pr` steps; undefined when they say nothing. */
export function publishChoice({ pr, prIfFailed }: RunOptions): Run["publish"] {
  if (pr === undefined) return undefined;
  return pr ? (prIfFailed ? "even-failed" : "finished") : "never";
}

export function titleOf({ subject, task, composition }: StartRequest): string {
  return clip(headline(splitFrontMatter(subject ?? task).body), 200) || `Work by hand (${composition})`;
}

export function newRun(repository: Repository, request: StartRequest, plan: Plan, place: RunPlace): Run {
  const now = new Date().toISOString();
  return {
    version: 1,
    ...place,
    title: titleOf(request),
    composition: request.composition,
    createdAt: now,
    updatedAt: now,
    checkout: repository.root,
    inPlace: request.inPlace,
    limits: overrideLimits(configuredLimits(plan.config), request.limits),
    liftedStepLimits: request.limits?.maxIterations === undefined ? [] : ["maxIterations"],
    model: request.model,
    allowTestChanges: request.allowTestChanges ?? [],
    acceptedTestChanges: [],
    ignoredFindings: [],
    skills: plan.skills.ids,
    batchTask: request.batchTask,
    ticket: request.ticket,
    publish: publishChoice(request),
    prepared: false,
    steps: plan.steps.map(({ name }) => ({ name, status: "pending" })),
    rounds: [],
    calls: [],
    workedMs: 0,
  };
}

export function configuredLimits(config: Config): Limits {
  return {
    maxIterations: config.maxIterations,
    maxCost: config.maxCost,
    maxTimeMs: parseDuration(config.maxTime) ?? 0,
    idleMs: parseDuration(config.idleTimeout) ?? 0,
  };
}

export function overrideLimits(limits: Limits, given: Partial<Limits> = {}): Limits {
  return {
    ...limits,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}
