import type { Ending } from "./schema.js";

/** Thrown, or given as an abort's reason, to end a run from wherever it is. */
export class Halt extends Error {
  constructor(readonly ending: Ending) {
    super(ending.reason);
  }
}

export function halt(
  outcome: Ending["outcome"],
  code: Ending["code"],
  reason: string,
  more?: Pick<Ending, "hint" | "resetsAt" | "batchLimit">,
): Halt {
  return new Halt({ outcome, code, reason, ...more });
}
