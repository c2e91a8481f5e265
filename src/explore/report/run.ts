import { addSpend, noSpend, type Spend } from "../../claude/prices.js";
import type { Repository } from "../../platform/repository.js";
import { type Receipt, receiptOf } from "../../runs/receipt.js";
import { type CallRecord, costOf, type Round, type Run, type StepProgress } from "../../runs/schema.js";

export interface Effort extends Spend {
  /** The time spent in model calls. */
  durationMs: number;
  /** Calls by tool, the most used first. */
  tools: Record<string, number>;
}

type Call = Effort & Pick<CallRecord, "role" | "model" | "session" | "round">;

/** What `cst compose report --json` prints. */
export interface RunReport {
  run: string;
  receipt: Receipt;
  totals: Effort;
  steps: (Effort &
    Pick<StepProgress, "name" | "status"> & {
      rounds: (Effort & Pick<Round, "number" | "result">)[];
      calls: Call[];
    })[];
}

/** A run's spending by step, round and call, as the run recorded it. It needs no transcript. */
export function reportRun(repository: Repository, run: Run): RunReport {
  return {
    run: run.id,
    receipt: receiptOf(repository, run),
    totals: effortOf(run.calls),
    steps: run.steps.map(({ name, status }, index) => {
      const calls = run.calls.filter(({ step }) => step === index);
      // A rewind drops rounds, but what they cost was still spent.
      const rounds = new Map(
        calls.flatMap(({ round }) => (round === undefined ? [] : [[round, undefined as Round["result"]]])),
      );
      for (const { step, number, result } of run.rounds) if (step === index) rounds.set(number, result);
      return {
        name,
        status,
        ...effortOf(calls),
        rounds: [...rounds]
          .sort(([a], [b]) => a - b)
          .map(([number, result]) => ({
            number,
            result,
            ...effortOf(calls.filter(({ round }) => round === number)),
          })),
        calls: calls.map((call) => {
          const { role, model, session, round } = call;
          return { role, model, session, round, ...effortOf([call]) };
        }),
      };
    }),
  };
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
