import * as z from "zod";
import { approveKind } from "./approve/kind.js";
import { checkKind } from "./check/kind.js";
import type { StepKind, StepTraits } from "./kind.js";
import { prKind } from "./pr/kind.js";
import { ralphKind, withOwnKind } from "./ralph/kind.js";
import { reviewKind } from "./review/kind.js";
import { roleKind } from "./role/kind.js";
import { runKind } from "./run/kind.js";
import { verifyKind } from "./verify/kind.js";

/** One line for each folder here. */
const KINDS = [
  roleKind,
  reviewKind,
  ralphKind,
  runKind,
  checkKind,
  verifyKind,
  approveKind,
  prKind,
] as const satisfies readonly StepKind<z.ZodObject, z.ZodObject<{ kind: z.ZodLiteral<string> }>>[];

/** A step as the engine runs it, and as a run's plan stores it. */
export type Step = z.output<(typeof KINDS)[number]["stored"]>;

type AnyKind = StepKind<z.ZodObject, z.ZodType<Step> & z.ZodObject<{ kind: z.ZodLiteral<string> }>>;
export const STEP_KINDS = KINDS as readonly unknown[] as readonly AnyKind[];

export const stepSchema: z.ZodType<Step> = z.preprocess(
  withOwnKind,
  z.union(KINDS.map(({ stored }) => stored)),
);

export function stepKindOf(step: Step): AnyKind {
  const kind = STEP_KINDS.find(({ stored }) => stored.shape.kind.value === step.kind);
  if (!kind) throw new Error(`there is no kind of step ${step.kind}`);
  return kind;
}

export function traitsOf(step: Step): Required<StepTraits> {
  return { interactive: false, awaitsApproval: false, publishes: false, ...stepKindOf(step).traits(step) };
}

/** Whether the step plays rounds, and so makes a claim about code. */
export function verifies(step: Step): boolean {
  return ["gates", "review"].includes(traitsOf(step).evidence);
}

export function publishes(step: Step): boolean {
  return traitsOf(step).publishes;
}
