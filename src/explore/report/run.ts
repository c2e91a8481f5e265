import { addSpend, noSpend, type Spend } from "../../claude/prices.js";
import type { Repository } from "../../platform/repository.js";
import { receiptOf } from "../../runs/receipt.js";
import { type CallRecord, costOf, type Round, type Run } from "../../runs/schema.js";

export interface Effort extends Spend {
  /** The time spent in model calls. */
  durationMs: number;
  /** Calls by tool, the most used first. */
  tools: Record<string, number>;
}

/** What `cst compose report --json` prints. */
export type RunReport = ReturnType<typeof reportRun>;

/** A run's spending by step, round and call, as the run recorded it. It needs no transcript. */
export function reportRun(repository: Repository, run: Run) {
  const steps = run.steps.map(({ name, status }, index) => {
    const calls = run.calls.filter(({ step }) => step === index);
    // A rewind drops rounds, but what they cost was still spent.
    const results = new Map<number, Round["result"]>();
    for (const { round } of calls) if (round !== undefined) results.set(round, undefined);
    for (const { step, number, result } of run.rounds) if (step === index) results.set(number, result);
    const rounds = [...results]
      .sort(([a], [b]) => a - b)
      .map(([number, result]) => ({
        number,
        result,
        ...effortOf(calls.filter(({ round }) => round === number)),
      }));
    return { name, status, ...effortOf(calls), rounds, calls: calls.map(reportCall) };
  });
  return { run: run.id, receipt: receiptOf(repository, run), totals: effortOf(run.calls), steps };
}

function reportCall(call: CallRecord) {
  const { role, model, session, round } = call;
  return { role, model, session, round, ...effortOf([call]) };
}

function effortOf(calls: readonly CallRecord[]): Effort {
  const tools = new Map<string, number>();
  for (const [name, count] of calls.flatMap((call) => Object.entries(call.tools)))
    tools.set(name, (tools.get(name) ?? 0) + count);

  return {
    ...calls.map((call) => call.spend).reduce(addSpend, noSpend()),
    costUsd: costOf(calls),
    durationMs: calls.reduce((total, call) => total + call.durationMs, 0),
    tools: Object.fromEntries([...tools].sort(([, a], [, b]) => b - a)),
  };
}
