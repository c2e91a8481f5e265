import { stripVTControlCharacters } from "node:util";
import { readSpan } from "../../platform/read-span.js";
import type { ClippedText, Item } from "../api/timeline.js";
import { mirroredLine } from "../fields.js";
import { type Part, partsOf } from "./parts.js";
import { recordOf } from "./read-lines.js";
import type { PartPosition, ThreadEntry, TranscriptThread } from "./thread.js";
import { callText, diffOf } from "./tools.js";

/** How much of an entry to read. */
export interface Detail {
  /** Characters of a prompt, a reply or a thought. */
  prose: number;
  /** Characters of anything else. */
  output: number;
  images?: boolean;
  /** Applied before text is cut, since half of a secret is no longer recognised. */
  clean?(text: string): string;
}

export const PREVIEW: Detail = { prose: 12_000, output: 2400 };
export const WHOLE: Detail = { prose: 1_000_000, output: 1_000_000, images: true };

/** Longer than any key, so that one that straddles a cut is still seen whole. */
const CLEAN_MARGIN = 16_384;

/** An entry with its text, read from the transcript. */
export function readItem(thread: TranscriptThread, entry: ThreadEntry, detail: Detail): Item {
  const { n, kind, at, failed, change, agent, rewound } = entry;
  const outline = { n, kind, at, failed, change, agent, rewound };
  const part = readPart(thread, entry);
  const result = entry.result && readPart(thread, entry.result);
  const images = (result ?? part).images ?? [];
  const isProse = kind === "prompt" || kind === "reply" || kind === "thinking";
  const excerpt = (whole: string) => excerptOf(whole, isProse ? detail.prose : detail.output, detail);
  const diff = diffOf(part, result?.outcome).join("\n");
  return {
    ...outline,
    name: part.name ?? entry.group ?? "",
    subject: kind === "tool" ? (entry.label ?? "") : "",
    body: excerpt(kind !== "tool" ? part.text : diff ? "" : callText(part)),
    diff: diff ? excerpt(diff) : undefined,
    result: result && excerpt(stripVTControlCharacters(result.text)),
    durationMs: entry.result && Math.max(0, entry.result.at - at),
    imageCount: images.length,
    images: detail.images ? images : undefined,
  };
}

function readPart({ path }: TranscriptThread, place: PartPosition): Part {
  const record = recordOf(readSpan(path, place)) ?? {};
  const part = partsOf(mirroredLine(record)?.record ?? record)?.[place.part];
  return part ?? { kind: "notice", text: "The transcript changed while it was being read." };
}

function excerptOf(whole: string, limit: number, { clean }: Detail): ClippedText {
  const head = whole.slice(0, limit + CLEAN_MARGIN);
  const cleaned = clean?.(head) ?? head;
  const length = cleaned.length + whole.length - head.length;
  // Redaction shortens text, which must not pull the unchecked end of the margin into view.
  const end =
    head.length < whole.length ? Math.min(limit, Math.max(0, cleaned.length - CLEAN_MARGIN / 2)) : limit;
  // A slice would keep the whole string alive; a copy does not.
  return { text: length > end ? structuredClone(cleaned.slice(0, end)) : cleaned, length };
}
