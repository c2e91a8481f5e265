/** `context` is text that Claude Code put into the conversation; a `notice` is a local event. */
export type EntryKind = "prompt" | "reply" | "thinking" | "tool" | "compaction" | "notice" | "context";

export const MAIN = "main";
export const PAGE_SIZE = 120;

/** Text that may have been cut: `length` is that of the whole. */
export interface ClippedText {
  text: string;
  length: number;
}

/** What a filter needs to know of an entry. */
export interface Outline {
  /** Its place in its thread, which stays the same as the session grows. */
  n: number;
  kind: EntryKind;
  failed?: boolean;
  change?: { added: number; removed: number };
}

export interface Item extends Outline {
  at: number;
  name: string;
  subject: string;
  body: ClippedText;
  diff?: ClippedText;
  result?: ClippedText;
  durationMs?: number;
  /** The thread of the subagent that this call started. */
  agent?: string;
  /** Whether this prompt took the place of an earlier one. */
  rewound?: boolean;
  imageCount: number;
  /** Only in an item that was fetched whole. */
  images?: string[];
}

export interface TimelineQuery {
  thread?: string;
  show?: string;
  thinking?: string;
  system?: string;
  /** Keeps the entries that hold this text. */
  q?: string;
  /** From 1, or `last` for the latest entries. */
  page?: string;
  /** Gives the page with this entry, whatever the filters say. */
  at?: string;
}

/** The server pages a session's index with this, and a report its embedded items. */
export function pageOf<Row extends Outline>(
  rows: readonly Row[],
  query: TimelineQuery,
  holdsText: (row: Row) => boolean,
) {
  const focus = query.at ? Number(query.at) : undefined;
  const kept = rows.filter((row) => row.n === focus || (isShown(row, query) && (!query.q || holdsText(row))));
  const place = kept.findIndex(({ n }) => n === focus);
  const wanted = place >= 0 ? place : (Math.floor(Number(query.page)) - 1) * PAGE_SIZE || 0;
  const start =
    query.page === "last" && place < 0
      ? Math.max(0, kept.length - PAGE_SIZE)
      : Math.floor(Math.max(0, Math.min(wanted, kept.length - 1)) / PAGE_SIZE) * PAGE_SIZE;
  const items = kept.slice(start, start + PAGE_SIZE);
  return { thread: query.thread ?? MAIN, items, start, total: kept.length, focus };
}

function isShown({ kind, failed, change }: Outline, query: TimelineQuery): boolean {
  switch (query.show) {
    case "prompts":
      return kind === "prompt";
    case "replies":
      return kind === "reply" || (kind === "thinking" && Boolean(query.thinking));
    case "tools":
      return kind === "tool";
    case "edits":
      return change !== undefined;
    case "errors":
      return Boolean(failed);
    default:
      // A search looks everywhere.
      if (query.q) return true;
      return kind === "thinking" ? Boolean(query.thinking) : kind !== "context" || Boolean(query.system);
  }
}
