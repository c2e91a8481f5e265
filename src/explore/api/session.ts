import type { SplitTotals } from "../usage/totals.js";

/** A session as a list shows it. */
export interface SessionRow {
  id: string;
  title: string;
  project: string;
  first: string;
  last: string;
  /** Costliest first. */
  models: string[];
  requests: number;
  costUsd: number;
  /** Above 0, `costUsd` is incomplete. */
  unpricedRequests: number;
  /** False when the transcript has been deleted and only its totals are left. */
  exists: boolean;
}

/** What `cst explore show --json` prints. Counts leave out what a fork copied from its parent. */
export interface Overview extends SessionRow {
  cwd: string;
  branch: string;
  version: string;
  forkOf?: string;
  totals: SplitTotals;
  /** Claude Code's own running total, and how far it is above the logged requests. */
  claudeCodeCostUsd?: number;
  gapUsd?: number;
  wallMs: number;
  activeMs: number;
  toolCalls: number;
  toolErrors: number;
  tasks: SessionTask[];
  tools: ToolUse[];
  files: FileUse[];
  /** The tree, depth first. */
  agents: Agent[];
  context: ContextUse;
  /** The costliest items, and the estimate for all. */
  waste: Waste[];
  wasteUsd: number;
  skipped: Skipped;
}

/** A person's prompt, with all that followed until the next. */
export interface SessionTask {
  n: number;
  at: number;
  prompt: string;
  kind: "edit" | "run" | "research" | "talk";
  activeMs: number;
  toolCalls: number;
  toolErrors: number;
  costUsd: number;
  unpricedRequests: number;
}

export interface ToolUse {
  name: string;
  calls: number;
  errors: number;
  /** An estimate of the size of its results. */
  tokens: number;
}

export interface FileUse {
  path: string;
  reads: number;
  edits: number;
  added: number;
  removed: number;
}

export interface Agent {
  id: string;
  parent: string;
  /** 0 when the main thread started it. */
  depth: number;
  type: string;
  description: string;
  requests: number;
  toolCalls: number;
  costUsd: number;
  unpricedRequests: number;
}

export interface ContextUse {
  peak: number;
  compactions: { n: number; at: number; tokens: number; trigger: string }[];
  sources: { name: string; tokens: number }[];
}

/** The size of each request's prompt, the entry that answers it, and the requests that follow a compaction. */
export interface ContextCurve {
  sizes: number[];
  entries: number[];
  compactions: number[];
}

export interface Waste {
  kind: "reread" | "large-result" | "cache-miss";
  what: string;
  tokens: number;
  costUsd: number;
  /** Where it happened; of several reads of one file, the costliest. */
  thread: string;
  n: number;
  times?: number;
}

export interface Skipped {
  malformed: number;
  cutOff: number;
  unknown: number;
  unreadable: string[];
}
