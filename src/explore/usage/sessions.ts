import type { TranscriptKind } from "../ledger/discover.js";
import type { Ledger } from "../ledger/ledger.js";
import { ownerAt } from "../ledger/rows.js";
import { type Filter, select } from "./filter.js";
import { type Gap, gapsOf } from "./gaps.js";
import { isoTime } from "./summarise.js";
import { groupRequests, type SplitTotals, splitByModel } from "./totals.js";

export interface SessionFile {
  path: string;
  kind: TranscriptKind;
  size: number;
  mtimeMs: number;
}

export interface SessionSummary extends Partial<Gap> {
  id: string;
  /** A folder: the main checkout, for a session in a worktree. */
  project: string;
  cwd: string;
  /** Git's common directory for `cwd`. */
  repository?: string;
  /** The files that still exist, the main thread first. */
  files: SessionFile[];
  /** False when only the totals are left. */
  exists: boolean;
  /** ISO times of the session's first line (a fork's first own request) and its last request. */
  first: string;
  last: string;
  /** Costliest first. */
  models: string[];
  /** With its subagents and side calls, without what a fork copied. */
  totals: SplitTotals;
  /** The id of the session that this one was forked from. */
  forkOf?: string;
}

/** Every session that has a dated line, newest first. A filter picks sessions; their totals stay whole. */
export function listSessions(ledger: Ledger, filter: Omit<Filter, "session"> = {}): SessionSummary[] {
  const { rows, sessions } = ledger;
  const { has, hasTime, hasProject } = select(ledger, filter);
  const picked = new Set<number>();
  const groups = groupRequests(ledger, (at) => {
    if (has(at)) picked.add(ownerAt(rows, at));
    return ownerAt(rows, at);
  });
  const gaps = gapsOf(ledger);
  return sessions
    .flatMap(({ id, project, cwd, files, parent }, index): SessionSummary[] => {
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
      return [
        {
          id,
          project,
          cwd,
          repository: files.find(({ entry }) => entry.repository)?.entry.repository,
          files: present,
          exists: present.length > 0,
          first: isoTime(first),
          last: isoTime(group?.last ?? first),
          models: totals.models.map(({ model }) => model),
          totals,
          ...gaps.get(index),
          ...(parent !== undefined && { forkOf: sessions[parent]?.id }),
        },
      ];
    })
    .sort((a, b) => Date.parse(b.last) - Date.parse(a.last) || (a.id < b.id ? -1 : 1));
}
