import { CstError } from "../../text/errors.js";
import type { SessionRow } from "../catalog/sessions.js";
import { findSession, inOrder } from "../catalog/sessions.js";
import { describeProblems } from "../ledger/problems.js";
import { searchSessions } from "../search/search.js";
import { contextCurveOf } from "../session/context.js";
import { readItem, WHOLE } from "../session/items.js";
import { yieldIfBusy } from "../session/read-lines.js";
import { listSessions } from "../usage/sessions.js";
import { summarise } from "../usage/summarise.js";
import { changedAt, revisionOf, type ServerMemory } from "./memory.js";
import { findRunReport, runsForPage } from "./runs.js";
import { locateHit, threadOf, timelineOf } from "./timeline.js";

export type Query = Partial<Record<string, string>>;
export type Api = ReturnType<typeof createApi>;

const SESSIONS_PER_PAGE = 50;
const COSTLIEST_SESSIONS = 8;
/** A session that was written to this recently counts as live. */
const LIVE_MS = 120_000;

/** Everything that the page can ask, by name. Nothing here takes a path or changes a transcript. */
export function createApi(memory: ServerMemory) {
  const thread = async (query: Query) => threadOf((await memory.session(query.id)).index, query.thread);
  return {
    async projects() {
      return [...new Set(listSessions(await memory.ledger()).map(({ project }) => project))];
    },

    async spending({ range, by, project }: Query) {
      const ledger = await memory.ledger();
      const recent = () => summarise(ledger, { by: "month", since: "30d", project }).rows.length > 0;
      const period = range ?? (recent() ? "30d" : "all");
      const filter = { since: period === "all" ? undefined : period, project };
      const unit: "day" | "week" | "month" = by === "week" || by === "month" ? by : "day";
      const sessions = summarise(ledger, { ...filter, by: "session" }).rows.sort(
        (a, b) => b.costUsd - a.costUsd,
      );
      const summaries = new Map(listSessions(ledger).map((session) => [session.id, session]));
      return {
        range: period,
        by: unit,
        ...summarise(ledger, { ...filter, by: unit }),
        projects: summarise(ledger, { ...filter, by: "project" }).rows,
        sessionCount: sessions.length,
        sessions: sessions.slice(0, COSTLIEST_SESSIONS).flatMap(({ key, costUsd, unpricedRequests }) => {
          const summary = summaries.get(key);
          return summary ? [{ ...memory.row(summary), costUsd, unpricedRequests }] : [];
        }),
        roots: ledger.roots,
        warnings: describeProblems(ledger.problems),
      };
    },

    async sessions({ q = "", project, sort, page }: Query) {
      const all = inOrder(listSessions(await memory.ledger(), { project }), sort);
      const words = q.toLowerCase().split(/\s+/).filter(Boolean);
      const fits = ({ title, id, project }: SessionRow) =>
        words.every((word) => id.startsWith(word) || `${title} ${project}`.toLowerCase().includes(word));
      const kept = [];
      for (const session of all) {
        if (words.length === 0 || fits(memory.row(session))) kept.push(session);
        await yieldIfBusy();
      }
      const pages = Math.ceil(kept.length / SESSIONS_PER_PAGE);
      const start = (Math.max(1, Math.min(pages, Math.floor(Number(page)) || 1)) - 1) * SESSIONS_PER_PAGE;
      const rows = kept.slice(start, start + SESSIONS_PER_PAGE).map((session) => memory.row(session));
      return { rows, start, total: kept.length, pageSize: SESSIONS_PER_PAGE };
    },

    async search({ q = "", project, sort, limit }: Query, signal: AbortSignal) {
      const sessions = inOrder(listSessions(await memory.ledger(), { project }), sort);
      const request = { query: q, hits: 3 };
      const { found, ...rest } = await searchSessions(sessions, request, Number(limit) || 20, signal);
      return { ...rest, found: found.map((entry) => ({ ...entry, session: memory.row(entry.session) })) };
    },

    /** Cheap enough to ask every second. */
    async pulse({ id = "" }: Query) {
      const session = findSession(await memory.ledger(), id);
      return { revision: revisionOf(session), live: Date.now() - changedAt(session.files) < LIVE_MS };
    },

    session: async ({ id }: Query) => (await memory.session(id)).overview,
    locate: async ({ id, hit }: Query) => locateHit((await memory.session(id)).index, hit),
    curve: async (query: Query) => contextCurveOf(await thread(query)),
    timeline: async (query: Query, signal: AbortSignal) => timelineOf(await thread(query), query, signal),

    async item(query: Query) {
      const found = await thread(query);
      const entry = found.entries[Number(query.n)];
      if (entry) return readItem(found, entry, WHOLE);
      throw new CstError("entry-missing", "This entry is not in the transcript.", "Reload the page.");
    },

    runs: async ({ project }: Query) => runsForPage(await memory.ledger(), project),

    run: async ({ id, project }: Query) => findRunReport(await memory.ledger(), id, project),
  };
}
