import { findSession, inOrder } from "../../explore/catalog/sessions.js";
import { loadLedger } from "../../explore/ledger/load.js";
import { describeProblems } from "../../explore/ledger/problems.js";
import { periodOf } from "../../explore/usage/filter.js";
import { listSessions } from "../../explore/usage/sessions.js";
import type { Context } from "../context.js";
import { usageConfig } from "./usage-config.js";

export interface SessionFilter {
  project?: string;
  since?: string;
  until?: string;
  sort: string;
  limit?: number;
  all?: boolean;
}

const SCREENFUL = 20;
const SHORT_ID = 8;

/** The sessions that the flags of `list` and `search` pick, and how many of them to print. */
export async function chooseSessions(context: Context, filter: SessionFilter) {
  const { project, since, until, sort, limit, all } = filter;
  // A bad date is refused before any transcript is read.
  periodOf({ since, until });
  const ledger = await loadLedger(await usageConfig(context.cwd));
  for (const problem of describeProblems(ledger.problems)) context.warn(problem);
  const starts = new Map<string, number>();
  for (const { id } of ledger.sessions)
    starts.set(id.slice(0, SHORT_ID), (starts.get(id.slice(0, SHORT_ID)) ?? 0) + 1);
  return {
    roots: ledger.roots,
    sessions: inOrder(listSessions(ledger, { project, since, until }), sort),
    limit: limit ?? (all || context.json ? Number.POSITIVE_INFINITY : SCREENFUL),
    /** Enough of an id to name its session. */
    shortId: (id: string) => (starts.get(id.slice(0, SHORT_ID)) === 1 ? id.slice(0, SHORT_ID) : id),
  };
}

export async function readSession(context: Context, query: string | undefined) {
  const [config, { openSession }] = await Promise.all([
    usageConfig(context.cwd),
    import("../../explore/session/overview.js"),
  ]);
  const ledger = await loadLedger(config);
  return openSession(ledger, findSession(ledger, query), config.prices);
}
