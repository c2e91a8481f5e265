import type { TranscriptKind } from "./discover.js";
import type { HistoryEntry } from "./history.js";
import type { Problems } from "./problems.js";
import type { Rows } from "./rows.js";

/** Every request once. Read it through `summarise`, `listSessions` and `requestsOf`. */
export interface Ledger {
  roots: string[];
  /** A row's model indexes `models`, and its owner `sessions`. */
  rows: Rows;
  /** US dollars for each row; NaN where the model has no price. */
  costs: Float64Array;
  models: string[];
  sessions: LedgerSession[];
  /** The git common directories that the transcripts and the current folder lead to. */
  repositories: string[];
  problems: Problems;
}

export interface LedgerSession {
  id: string;
  /** A folder: the main checkout, for a session in a worktree or a subfolder. */
  project: string;
  cwd: string;
  files: LedgerFile[];
  /** The index of the session that this one was forked from. */
  parent?: number;
}

export interface LedgerFile {
  path: string;
  kind: TranscriptKind;
  session: string;
  /** Absent when only the history has the file. */
  stats?: { size: number; mtimeMs: number };
  entry: HistoryEntry;
}
