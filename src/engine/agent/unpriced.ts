import type { CallRecord } from "../../runs/schema.js";
import type { ActiveRun } from "../active-run.js";

/** Records which models a call holds at a stand-in price, and says so the first time that a run meets each. */
export function noteUnpriced(run: ActiveRun, record: CallRecord, models: string[]): void {
  const known = run.state.calls.flatMap(({ unpricedModels = [] }) => unpricedModels);
  record.unpricedModels = models.length > 0 ? models : undefined;
  for (const model of models.filter((each) => !known.includes(each))) {
    run.emit(
      "warn",
      `cst has no price for ${model}, so it counts at a dear stand-in price. Give the real one under "prices" in the config.`,
      record.round,
    );
  }
}
