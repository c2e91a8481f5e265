import { CONTEXT_FORMATS, OFTEN_HARMLESS } from "./formats.js";

/** A value that cst has read from a file or a variable. */
export interface KnownSecret {
  value: string;
  /** The variable that holds it. */
  name: string;
  /** Too ordinary to replace wherever it occurs, so it is hidden only after its name. */
  ordinary: boolean;
  /** A password or key, rather than a host or another setting. */
  credential: boolean;
}

/** Where a secret stands in a text. */
export interface FoundSecret {
  start: number;
  end: number;
  kind: string;
}

/** Sorts spans, and merges those that overlap into one of the surest kind among them. */
export function withoutOverlaps(spans: FoundSecret[]): FoundSecret[] {
  const kept: FoundSecret[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (last && span.start < last.end) {
      last.end = Math.max(last.end, span.end);
      if (certainty(span.kind) > certainty(last.kind)) last.kind = span.kind;
    } else kept.push(span);
  }
  return kept;
}

function certainty(kind: string): number {
  if (OFTEN_HARMLESS.includes(kind)) return 0;
  if (kind in CONTEXT_FORMATS) return 1;
  return kind.startsWith("value of") ? 2 : 3;
}
