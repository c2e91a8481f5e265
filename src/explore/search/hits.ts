import { messageOf } from "../../text/errors.js";
import { asText } from "../fields.js";
import { anchorOf, threadIdOf } from "../session/parts.js";
import { type Match, scanFile, searchPatternFor } from "./scan.js";

export interface SearchQuery {
  query: string;
  /** The most hits to give for each session. All are counted. */
  hits: number;
  matchCase?: boolean;
  /** Only in this kind of text. */
  kind?: string;
}

export type Hit = ReturnType<typeof hitOf>;

export interface SessionHits {
  matches: number;
  hits: Hit[];
  malformed: number;
  unreadable: string[];
}

const BEFORE = 40;
const AFTER = 120;
const HALF_CHARACTER = /^[\udc00-\udfff]|[\ud800-\udbff]$/g;

/** Searches one session's files. A line that several of them repeat counts once. */
export async function hitsIn(paths: string[], search: SearchQuery): Promise<SessionHits> {
  const pattern = searchPatternFor(search.query, search.matchCase);
  const sources = new Set(paths.map(threadIdOf));
  const seen = new Set<string>();
  const result: SessionHits = { matches: 0, hits: [], malformed: 0, unreadable: [] };
  for (const path of paths) {
    const note = (match: Match) => {
      const { record, offset, index, part, mirrors } = match;
      const key = `${asText(record.uuid) || path + offset}.${index}`;
      if (seen.has(key) || (mirrors && sources.has(mirrors)) || part.kind !== (search.kind ?? part.kind))
        return;
      seen.add(key);
      if (result.matches++ < search.hits) result.hits.push(hitOf(path, match));
    };
    try {
      result.malformed += await scanFile(path, pattern, note);
    } catch (error) {
      result.unreadable.push(`Cannot read ${path}: ${messageOf(error)}`);
    }
  }
  return result;
}

function hitOf(path: string, { record, offset, index, part, text: whole, found }: Match) {
  const [start, end] = [found.index, found.index + found[0].length];
  // A copy, since a slice would keep the whole text alive.
  const slice = (from: number, to: number) =>
    structuredClone(whole.slice(from, to).replace(HALF_CHARACTER, "").replace(/\s+/g, " "));
  return {
    kind: part.kind,
    /** The tool, for a call. */
    tool: part.kind === "tool" ? part.name : undefined,
    time: asText(record.timestamp),
    before: (start > BEFORE ? "…" : "") + slice(Math.max(0, start - BEFORE), start).trimStart(),
    match: slice(start, end),
    after: slice(end, end + AFTER).trimEnd() + (end + AFTER < whole.length ? "…" : ""),
    anchor: anchorOf(path, { offset, part: index }),
  };
}
