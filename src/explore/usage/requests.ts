import type { Surcharges, Tokens } from "../../claude/prices.js";
import type { Ledger } from "../ledger/ledger.js";
import * as Row from "../ledger/rows.js";

export interface Request extends Tokens, Surcharges {
  /** What `taggedKey` gives for any line of the response. */
  key: number;
  /** Milliseconds since 1970. */
  time: number;
  model: string;
  kind: "main" | "subagent" | "side-call" | "advisor";
  /** Undefined for a model without a price. */
  costUsd: number | undefined;
  /** The output count may be a placeholder. */
  partial: boolean;
}

/** The requests that a session made, its subagents' and side calls included, oldest first. */
export function requestsOf({ rows, costs, models, sessions }: Ledger, sessionId: string): Request[] {
  const owner = sessions.findIndex(({ id }) => id === sessionId);
  const requests: Request[] = [];
  costs.forEach((cost, at) => {
    if (Row.ownerAt(rows, at) !== owner) return;
    const flags = Row.flagsAt(rows, at);
    requests.push({
      key: Row.taggedKey(Row.idAt(rows, at), flags),
      time: Row.timeAt(rows, at),
      model: models[Row.modelAt(rows, at)] as string,
      kind: kindOf(flags),
      ...Row.chargesAt(rows, at),
      costUsd: Number.isNaN(cost) ? undefined : cost,
      partial: !(flags & Row.FINISHED),
    });
  });
  return requests.sort((a, b) => a.time - b.time);
}

function kindOf(flags: number): Request["kind"] {
  if (flags & Row.ADVISOR) return "advisor";
  if (flags & Row.SIDE_CALL) return "side-call";
  return flags & Row.SUBAGENT ? "subagent" : "main";
}
