import { setTimeout as sleep } from "node:timers/promises";
import type { ExtraUsagePeriod } from "../../claude/extra-usage.js";
import { loadConfig } from "../../platform/config/load.js";
import { type Halt, halt } from "../../runs/halt.js";
import { PAID_BY_EXTRA_USAGE } from "../../runs/payer.js";
import { type CallRecord, costOf, type Run } from "../../runs/schema.js";
import { formatUsd } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import type { AnyStep } from "../steps/kind.js";
import type { Assignment, OpenCall } from "./assignment.js";

/** What is left under the tightest of the step's, the run's and the batch's cost limits. */
export function tightestBudget(run: ActiveRun, { step }: Assignment): { leftUsd: number; exhausted: Halt } {
  const own = budgetFor(run.state, step);
  const shared = run.frontend.account?.budget();
  return shared && shared.leftUsd <= own.leftUsd ? shared : own;
}

export function allowsExtraUsage(run: ActiveRun): boolean {
  // From the user's own file alone: a repository cannot spend the money of whoever clones it.
  return run.consent.allowExtraUsage || loadConfig(undefined).allowExtraUsage;
}

/** In a batch, waits while another job finds out whether replies cost extra. Gives a function that ends the turn. */
export async function awaitTurn(run: ActiveRun, { model }: Assignment): Promise<(() => void) | undefined> {
  const { account } = run.frontend;
  if (!account || !(await run.billing).extraUsage || allowsExtraUsage(run)) return undefined;
  return run.clock.excluding(() => account.firstReplies.takeTurn(model, run.signal));
}

/** Marks a call as paid extra usage, and says so once in a run that may go on. */
export function noteExtraUsage(run: ActiveRun, call: OpenCall): void {
  const isFirst = !run.state.calls.some(({ extraUsage }) => extraUsage);
  call.update({ extraUsage: true });
  run.record();
  if (isFirst && allowsExtraUsage(run))
    run.emit("warn", `Paid by ${PAID_BY_EXTRA_USAGE}.`, call.record.round);
}

/** Returns once a call may start, with the dollars that it may spend. Otherwise it ends the run. */
export async function awaitAllowance(run: ActiveRun, assignment: Assignment): Promise<number> {
  const { account } = run.frontend;
  const { extraUsage } = await run.billing;
  for (;;) {
    run.signal.throwIfAborted();
    if (account?.refusal) throw account.refusal;
    const { leftUsd, exhausted } = tightestBudget(run, assignment);
    if (leftUsd <= 0) throw exhausted;
    const period = extraUsage?.periodFor(assignment.model);
    if (account && account.resetsAt > Date.now()) await waitForReset(run, account.resetsAt);
    else if (!period || allowsExtraUsage(run)) return leftUsd;
    else if (period.resetsAt && run.consent.wait) await sleepUntil(run, period.until);
    else throw extraUsagePause(period);
  }
}

/** Sleeps through a usage limit, or without `--wait` pauses the run. */
export async function waitForReset(run: ActiveRun, resetsAt: number): Promise<void> {
  if (run.consent.wait) return sleepUntil(run, resetsAt);
  throw halt("paused", "usage-limit", `Your usage limit was reached; it resets ${moment(resetsAt)}.`, {
    resetsAt: new Date(resetsAt).toISOString(),
  });
}

export function extraUsagePause({ resetsAt, until, model }: ExtraUsagePeriod): Halt {
  const cause = `Your subscription has started on paid extra usage${model ? ` for ${model}` : ""}`;
  const pay = "To pay for it, add --allow-extra-usage; for good: cst config set allowExtraUsage true --user";
  return resetsAt
    ? halt("paused", "extra-usage", `${cause}; its limit resets ${moment(resetsAt)}.`, {
        hint: `--wait sleeps until then. ${pay}`,
        resetsAt: new Date(resetsAt).toISOString(),
      })
    : halt("paused", "extra-usage", `${cause}, and Claude Code gave no reset time.`, {
        hint: `Going on after ${moment(until)} asks again, which may cost one reply. ${pay}`,
      });
}

async function sleepUntil(run: ActiveRun, resetsAt: number): Promise<void> {
  run.emit("step", `waiting: the usage limit resets ${moment(resetsAt)}`);
  run.record();
  // In short naps against the wall clock, as a timer stands still while a laptop sleeps.
  const until = Math.max(resetsAt + 1000, Date.now() + 5000);
  await run.clock.excluding(async () => {
    while (Date.now() < until)
      await sleep(Math.min(until - Date.now(), 30_000), undefined, { signal: run.signal });
  });
}

function moment(time: number): string {
  return new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short" });
}

/** What is left under the tighter of the run's and the step's cost limits, and the ending once it is gone. */
export function budgetFor(state: Run, step: AnyStep): { leftUsd: number; exhausted: Halt } {
  const budget = (limit: number, calls: readonly CallRecord[], scope: string) => ({
    leftUsd: limit - costOf(calls),
    exhausted: halt("paused", "cost-limit", `The cost limit of ${formatUsd(limit)}${scope} was reached.`),
  });
  const whole = budget(state.limits.maxCost, state.calls, "");
  if (step.maxCost === undefined || state.liftedStepLimits.includes("maxCost")) return whole;
  const calls = state.calls.filter((call) => call.step === step.index);
  const own = budget(step.maxCost, calls, ` for the step "${step.name}"`);
  return own.leftUsd < whole.leftUsd ? own : whole;
}
