import { CstError } from "../../text/errors.js";
import { MAIN, pageOf, type TimelineQuery } from "../api/timeline.js";
import type { Match } from "../search/scan.js";
import { scanFile, searchPatternFor } from "../search/scan.js";
import { PREVIEW, readItem } from "../session/items.js";
import { anchorOf } from "../session/parts.js";
import type { SessionIndex } from "../session/session-index.js";
import type { PartPosition, TranscriptThread } from "../session/thread.js";

export function threadOf({ threads }: SessionIndex, id: string | undefined): TranscriptThread {
  const thread = id ? threads.get(id) : (threads.get(MAIN) ?? [...threads.values()][0]);
  if (thread) return thread;
  throw new CstError(
    "thread-missing",
    "This conversation is not in the transcript.",
    "Go back to the overview.",
  );
}

export async function timelineOf(thread: TranscriptThread, query: TimelineQuery, signal: AbortSignal) {
  const found = new Set<string>();
  const note = ({ offset, index }: Match) => found.add(`${offset}.${index}`);
  if (query.q) await scanFile(thread.path, searchPatternFor(query.q), note, signal);
  const holds = (place?: PartPosition) => found.has(`${place?.offset}.${place?.part}`);
  const page = pageOf(thread.entries, query, (entry) => holds(entry) || holds(entry.result));
  return { ...page, thread: thread.id, items: page.items.map((entry) => readItem(thread, entry, PREVIEW)) };
}

/** Where a search hit is in the timeline. */
export function locateHit({ threads }: SessionIndex, anchor?: string): { thread?: string; at?: number } {
  for (const { id, path, entries } of threads.values()) {
    const isHit = (place?: PartPosition) =>
      place && anchor?.includes(`.${place.offset}.`) && anchorOf(path, place) === anchor;
    const entry = entries.find((entry) => isHit(entry) || isHit(entry.result));
    if (entry) return { thread: id, at: entry.n };
  }
  return {};
}
