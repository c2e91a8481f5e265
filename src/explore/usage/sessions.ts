import type { Ledger } from "../ledger/ledger.js";
import { ownerAt } from "../ledger/rows.js";
import { type Filter, select } from "./filter.js";
import { gapsOf } from "./gaps.js";
import { isoTime } from "./summarise.js";
import { groupRequests, splitByModel } from "./totals.js";

export type SessionSummary = ReturnType<typeof listSessions>[number];

/** Every session that has a dated line, newest first. A filter picks sessions; their totals stay whole. */
export function listSessions(ledger: Ledger, filter: Omit<Filter, "session"> = {}) {
  const { rows, sessions } = ledger;
  const { has, hasTime, hasProject } = select(ledger, filter);
  const picked = new Set<number>();
  const groups = groupRequests(ledger, (at) => {
    if (has(at)) picked.add(ownerAt(rows, at));
    return ownerAt(rows, at);
  });
  const gaps = gapsOf(ledger);
  return sessions
    .flatMap(({ id, project, cwd, files, parent }, index) => {
      const group = groups.get(index);
      const starts = files.flatMap(({ entry }) => entry.firstTime ?? []);
      const first =
        group && parent !== undefined ? group.first : Math.min(group?.first ?? Infinity, ...starts);
      if (!(picked.has(index) || (Number.isFinite(first) && hasProject(project) && hasTime(first))))
        return [];
      const totals = group?.totals ?? splitByModel([]);
      const present = files.flatMap(({ path, kind, stats }) =>
        stats ? [{ path, kind, size: stats.size, mtimeMs: stats.mtimeMs }] : [],
      );
      return {
        id,
        /** A folder: the main checkout, for a session in a worktree. */
        project,
        cwd,
        /** Git's common directory for `cwd`. */
        repository: files.find(({ entry }) => entry.repository)?.entry.repository,
        /** The files that still exist, the main thread first. */
        files: present,
        /** False when the transcript has been deleted and only its totals are left. */
        exists: present.length > 0,
        /** ISO times of the session's first line (a fork's first own request) and its last request. */
        first: isoTime(first),
        last: isoTime(group?.last ?? first),
        /** Costliest first. */
        models: totals.models.map(({ model }) => model),
        /** With its subagents and side calls, without what a fork copied. */
        totals,
        ...gaps.get(index),
        ...(parent !== undefined && { forkOf: sessions[parent]?.id }),
      };
    })
    .sort((a, b) => Date.parse(b.last) - Date.parse(a.last) || (a.id < b.id ? -1 : 1));
}
