import type { Surcharges, Tokens } from "../../claude/prices.js";

/**
 * A request is a row of `WIDTH` numbers in a Float64Array, so that a million of them need no objects and
 * pass to and from threads and disk as bytes. History stores this layout: changing it needs a new version.
 */
export const ID = 0;
export const TIME = 1;
/** An index into a list of names. */
export const MODEL = 2;
/** An index into a list of names, or `NO_OWNER`. */
export const OWNER = 3;
export const FLAGS = 4;
export const INPUT = 5;
export const OUTPUT = 6;
export const CACHE_WRITE_5M = 7;
export const CACHE_WRITE_1H = 8;
export const CACHE_READ = 9;
export const WEB_SEARCHES = 10;
export const WIDTH = 11;

export const NO_OWNER = -1;

/** Some line of the response had a stop reason, so its output count is final. */
export const FINISHED = 1;
export const FAST = 2;
export const US_ONLY = 4;
export const SUBAGENT = 8;
export const SIDE_CALL = 16;
/** A second model's share of another request. */
export const ADVISOR = 32;
/** The remaining bits hold a hash of the request id; all zero where there is none, as in older history. */
export const REQUEST_TAG = 0x7fffffc0;

/** One line's account of a request. */
export interface Sighting extends Tokens {
  /** The message id, or what stands in for it. */
  id: string;
  time: number;
  model: string;
  /** The session that made the request, where the line is a fork's copy. */
  owner: string | undefined;
  flags: number;
  webSearches: number;
}

export function cell(rows: Float64Array, index: number): number {
  return rows[index] as number;
}

/** The `REQUEST_TAG` bits for a request id. */
export function requestTag(requestId: string | undefined): number {
  if (!requestId) return 0;
  let hash = 0x811c9dc5;
  for (let index = 0; index < requestId.length; index++)
    hash = Math.imul(hash ^ requestId.charCodeAt(index), 0x01000193);
  return (hash << 6) & REQUEST_TAG || REQUEST_TAG;
}

/** Tells a request from all others, also from those to which a relay gave the same message id. */
export function taggedKey(key: number, flags: number): number {
  return key - (flags & REQUEST_TAG);
}

/** A message id as a 53-bit hash, never 0. */
export function requestKey(id: string, tokens: Tokens): number {
  // Some relays give every response the same short id.
  const text =
    id.length < 16
      ? `${id} ${tokens.input} ${tokens.cacheWrite5m + tokens.cacheWrite1h} ${tokens.cacheRead}`
      : id;
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 13;
    high = Math.imul(high ^ code, 0xc2b2ae35);
    high ^= high >>> 16;
  }
  return (Math.imul(high, 0x27d4eb2f) >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/**
 * Folds a further copy of a request into its row: the earliest copy dates it and the one with the most
 * output counts. True when the copy's counts were taken, so that the caller takes its model too.
 */
export function mergeCopy(rows: Float64Array, at: number, copy: Float64Array, from: number): boolean {
  const [held, offered] = [cell(rows, at + FLAGS), cell(copy, from + FLAGS)];
  const lead = cell(copy, from + OUTPUT) - cell(rows, at + OUTPUT);
  const wins = lead > 0 || (lead === 0 && (offered & FINISHED) > (held & FINISHED));
  rows[at + TIME] = Math.min(cell(rows, at + TIME), cell(copy, from + TIME));
  rows[at + FLAGS] =
    ((wins ? offered : held) & ~(SUBAGENT | REQUEST_TAG)) |
    (held & SUBAGENT) |
    ((held | offered) & FINISHED) |
    (held & REQUEST_TAG || offered & REQUEST_TAG);
  if (wins) for (let field = INPUT; field < WIDTH; field++) rows[at + field] = cell(copy, from + field);
  return wins;
}

export function chargesAt(rows: Float64Array, at: number): Tokens & Surcharges {
  const flags = cell(rows, at + FLAGS);
  return {
    input: cell(rows, at + INPUT),
    output: cell(rows, at + OUTPUT),
    cacheWrite5m: cell(rows, at + CACHE_WRITE_5M),
    cacheWrite1h: cell(rows, at + CACHE_WRITE_1H),
    cacheRead: cell(rows, at + CACHE_READ),
    webSearches: cell(rows, at + WEB_SEARCHES),
    fast: (flags & FAST) !== 0,
    usOnly: (flags & US_ONLY) !== 0,
  };
}

/** Gives each distinct name an index. */
export class Names {
  readonly #indexes: Map<string, number>;

  constructor(readonly list: string[] = []) {
    this.#indexes = new Map(list.map((name, index) => [name, index]));
  }

  indexOf(name: string): number {
    let index = this.#indexes.get(name);
    if (index === undefined) {
      // A copy: a slice would keep alive the whole chunk of the file that it was cut from.
      const own = Buffer.from(name).toString();
      index = this.list.push(own) - 1;
      this.#indexes.set(own, index);
    }
    return index;
  }
}
