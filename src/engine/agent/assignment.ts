import { randomUUID } from "node:crypto";
import { noSpend } from "../../claude/prices.js";
import type { CallRecord } from "../../runs/schema.js";
import type { ActiveRun } from "../active-run.js";
import type { Role } from "../plan/roles.js";
import type { AnyStep } from "../steps/kind.js";

/** A piece of work for a role. */
export interface Assignment {
  /** Names the work, so that an interrupted session is continued instead of repeated. */
  key: string;
  step: AnyStep;
  round?: number;
  role: Role;
  model: string;
  message: string;
}

/** One of the run's `calls`, while it is under way. */
export class OpenCall {
  readonly #index: number;

  constructor(
    private readonly run: ActiveRun,
    private readonly opening: CallRecord,
  ) {
    this.#index = run.state.calls.length;
    run.stage({ type: "call-opened", call: opening });
  }

  get record(): CallRecord {
    return this.run.state.calls[this.#index] ?? this.opening;
  }

  /** It changes with every line of a stream, so the caller says when to save. */
  update(fields: Partial<CallRecord>): void {
    this.run.stage({ type: "call-updated", call: this.#index, fields });
  }

  countTool(name: string): void {
    const { tools } = this.record;
    this.update({ tools: { ...tools, [name]: (tools[name] ?? 0) + 1 } });
  }

  /** Notes which models count at a stand-in price, and says so the first time that a run meets each. */
  noteUnpriced(models: string[]): void {
    const known = this.run.state.calls.flatMap(({ unpricedModels = [] }) => unpricedModels);
    this.update({ unpricedModels: models.length > 0 ? models : undefined });
    for (const model of models.filter((each) => !known.includes(each))) {
      this.run.emit(
        "warn",
        `cst has no price for ${model}, so it counts at a dear stand-in price. Give the real one under "prices" in the config.`,
        this.opening.round,
      );
    }
  }
}

/** Adds a call to the run before it starts, so that the cost of a killed one still counts. */
export function openCall(run: ActiveRun, { key, step, round, role, model }: Assignment) {
  // A session that got no reply holds nothing worth continuing, and may not have been stored.
  const earlier = run.state.calls.findLast(
    (call) => call.key === key && !call.closed && call.spend.requests > 0,
  );
  const call = new OpenCall(run, {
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
  });
  return { call, resume: earlier !== undefined };
}
