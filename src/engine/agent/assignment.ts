import { randomUUID } from "node:crypto";
import { noSpend } from "../../claude/prices.js";
import { type Halt, halt } from "../../runs/halt.js";
import { type CallRecord, costOf, type Run } from "../../runs/schema.js";
import { formatUsd } from "../../text/text.js";
import type { Role } from "../plan/roles.js";
import type { Current } from "../steps/current.js";

/** A piece of work for a role. */
export interface Assignment {
  /** Names the work, so that an interrupted session is continued instead of repeated. */
  key: string;
  step: Current;
  round?: number;
  role: Role;
  model: string;
  message: string;
}

/** Puts a call on the books before it starts, so that even a killed one is paid for. */
export function openCall(
  state: Run,
  { key, step, round, role, model }: Assignment,
): { record: CallRecord; resume: boolean } {
  // A session that got no reply holds nothing worth continuing, and may not have been stored.
  const earlier = state.calls.findLast((call) => call.key === key && !call.closed && call.spend.requests > 0);
  const record: CallRecord = {
    key,
    step: step.index,
    round,
    model,
    role: role.name,
    session: earlier?.session ?? randomUUID(),
    startedAt: new Date().toISOString(),
    durationMs: 0,
    closed: false,
    spend: noSpend(),
    tools: {},
  };
  state.calls.push(record);
  return { record, resume: earlier !== undefined };
}

/** No session of this run will be continued after this. */
export function closeCalls(state: Run): void {
  for (const call of state.calls) call.closed = true;
}

/** What is left under the tighter of the run's and the step's cost limits, and the ending once it is gone. */
export function budgetFor(state: Run, step: Current): { leftUsd: number; exhausted: Halt } {
  const budget = (limit: number, calls: CallRecord[], scope: string) => ({
    leftUsd: limit - costOf(calls),
    exhausted: halt("paused", "cost-limit", `The cost limit of ${formatUsd(limit)}${scope} was reached.`),
  });
  const whole = budget(state.limits.maxCost, state.calls, "");
  if (step.maxCost === undefined || state.liftedStepLimits.includes("maxCost")) return whole;
  const own = budget(
    step.maxCost,
    state.calls.filter((call) => call.step === step.index),
    ` for the step "${step.name}"`,
  );
  return own.leftUsd < whole.leftUsd ? own : whole;
}
