import type { Ledger, LedgerSession } from "../ledger/ledger.js";
import { ownerAt, timeAt } from "../ledger/rows.js";
import type { Checkpoint } from "../ledger/tally.js";
import { groupRequests, roundUsd } from "./totals.js";

export interface Gap {
  /** Claude Code's own running total for the session, less what a fork inherited. */
  claudeCodeCostUsd: number;
  /** That total minus the cost of the logged requests that it covers. Above 0, some requests were not logged. */
  gapUsd: number;
}

/** By session index, for the sessions in which Claude Code recorded its running total. */
export function gapsOf(ledger: Ledger): Map<number, Gap> {
  const { rows, sessions } = ledger;
  const checkpoints = sessions.map(checkpointsOf);
  const gaps = new Map<number, Gap>();
  if (checkpoints.every((own) => own.length === 0)) return gaps;
  // A session that is running again has requests that its last total does not cover yet.
  const ends = checkpoints.map((own) =>
    own.length > 0 ? (own.at(-1)?.before ?? Number.POSITIVE_INFINITY) : 0,
  );
  const covered = groupRequests(ledger, (at) => {
    const owner = ownerAt(rows, at);
    return timeAt(rows, at) < (ends[owner] as number) ? owner : undefined;
  });
  const relatives = new Map<number, number[]>();
  checkpoints.forEach((own, index) => {
    const startTime = own.at(-1)?.startTime;
    if (startTime) relatives.set(startTime, [...(relatives.get(startTime) ?? []), index]);
  });
  for (const [index, group] of covered) {
    const { costUsd, unpricedRequests } = group.totals;
    // An unpriced request would look like a gap.
    if (unpricedRequests > 0) continue;
    const last = checkpoints[index]?.at(-1) as Checkpoint;
    const { parent } = sessions[index] as LedgerSession;
    // Without the parent's own totals, a fork's share of its total cannot be told.
    if (parent !== undefined && checkpoints[parent]?.length === 0) continue;
    const inherited = (parent === undefined ? (relatives.get(last.startTime) ?? []) : [parent])
      .flatMap((other) => (other === index ? [] : (checkpoints[other] ?? [])))
      .filter(
        ({ startTime, after, usd }) => startTime === last.startTime && after < group.first && usd <= last.usd,
      )
      .reduce((most, { usd }) => Math.max(most, usd), 0);
    const claudeCodeCostUsd = roundUsd(last.usd - inherited);
    gaps.set(index, { claudeCodeCostUsd, gapUsd: roundUsd(claudeCodeCostUsd - costUsd) || 0 });
  }
  return gaps;
}

function checkpointsOf({ files }: LedgerSession): Checkpoint[] {
  return files
    .flatMap(({ kind, entry }) => (kind === "main" ? entry.checkpoints : []))
    .sort((a, b) => a.after - b.after);
}
