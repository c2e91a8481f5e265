import { CstError } from "../../text/errors.js";
import { pickByPrefix } from "../../text/pick-by-prefix.js";
import type { Ledger } from "../ledger/ledger.js";
import { listSessions, type SessionSummary } from "../usage/sessions.js";
import type { RunTitles } from "./titles.js";
import { readTitle } from "./titles.js";

/** The session that `query` names; without one, the latest that still has its transcript. */
export function findSession(ledger: Ledger, query: string | undefined): SessionSummary {
  const sessions = listSessions(ledger);
  const ids = sessions.map(({ id }) => id.toLowerCase());
  const typed = query?.trim().toLowerCase();
  const id =
    typed === undefined
      ? undefined
      : pickByPrefix(typed.replace(/\.jsonl$/, ""), ids, "session", "cst explore list");
  const session = sessions.find((session) => (id ? session.id.toLowerCase() === id : session.exists));
  if (session) return session;
  throw new CstError(
    "session-missing",
    `There are no sessions in ${ledger.roots.join(" or ")}.`,
    "If Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR.",
  );
}

export function inOrder(sessions: SessionSummary[], order: string | undefined): SessionSummary[] {
  return order === "cost" ? sessions.toSorted((a, b) => b.totals.costUsd - a.totals.costUsd) : sessions;
}

/** The files that hold a session's conversations, the main one first. */
export function conversationFiles({ files }: SessionSummary): string[] {
  return files.filter(({ kind }) => kind !== "side-calls").map(({ path }) => path);
}

export function sessionTitleOf(session: SessionSummary, runs: RunTitles): string {
  const [path] = conversationFiles(session);
  const inRun = runs.of(session);
  return (path ? readTitle(path, inRun) : inRun) || (session.exists ? "(no prompt)" : "(transcript deleted)");
}

export type SessionRow = ReturnType<typeof rowOf>;

/** A session as a list shows it. */
export function rowOf(session: SessionSummary, title: string) {
  const { id, project, first, last, models, exists } = session;
  const { requests, costUsd, unpricedRequests } = session.totals;
  return { id, title, project, first, last, models, requests, costUsd, unpricedRequests, exists };
}
