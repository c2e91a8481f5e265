import type { Surcharges, Tokens } from "../../claude/prices.js";

/**
 * A request is a row of `WIDTH` numbers in a Float64Array, so that a million of them need no objects and
 * pass to and from threads and disk as bytes. History stores this layout: changing it needs a new version.
 * Only this file knows it. Everywhere else, `at` is the number of a row.
 */
export type Rows = Float64Array;

const ID = 0;
const TIME = 1;
/** An index into a list of names. */
const MODEL = 2;
/** An index into a list of names, or `NO_OWNER`. */
const OWNER = 3;
const FLAGS = 4;
const INPUT = 5;
const OUTPUT = 6;
const CACHE_WRITE_5M = 7;
const CACHE_WRITE_1H = 8;
const CACHE_READ = 9;
const WEB_SEARCHES = 10;
const WIDTH = 11;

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
const REQUEST_TAG = 0x7fffffc0;

/** One line's account of a request. */
export interface LineUsage extends Tokens {
  /** The message id, or what stands in for it. */
  id: string;
  time: number;
  model: string;
  /** The session that made the request, where the line is a fork's copy. */
  owner: string | undefined;
  flags: number;
  webSearches: number;
}

const cell = (rows: Rows, index: number) => rows[index] as number;
export const idAt = (rows: Rows, at: number) => rows[at * WIDTH + ID] as number;
export const timeAt = (rows: Rows, at: number) => rows[at * WIDTH + TIME] as number;
export const modelAt = (rows: Rows, at: number) => (rows[at * WIDTH + MODEL] as number) | 0;
export const ownerAt = (rows: Rows, at: number) => (rows[at * WIDTH + OWNER] as number) | 0;
export const flagsAt = (rows: Rows, at: number) => (rows[at * WIDTH + FLAGS] as number) | 0;
export const tagAt = (rows: Rows, at: number) => (rows[at * WIDTH + FLAGS] as number) & REQUEST_TAG;
export const rowCount = (rows: Rows) => rows.length / WIDTH;
export const firstRows = (rows: Rows, count: number): Rows => rows.subarray(0, count * WIDTH);

/** Room for `count` rows, which start as a copy of `first`. */
export function newRows(count = 0, first?: Rows): Rows {
  const rows = new Float64Array(count * WIDTH);
  if (first) rows.set(first);
  return rows;
}

/** Copies all of `source` in, from row `at` on. */
export function putRows(rows: Rows, at: number, source: Rows): void {
  rows.set(source, at * WIDTH);
}

export function moveRow(rows: Rows, to: number, from: number): void {
  rows.copyWithin(to * WIDTH, from * WIDTH, (from + 1) * WIDTH);
}

export function filterRows(rows: Rows, keeps: (at: number) => boolean): Rows {
  const kept: number[] = [];
  for (let at = 0; at < rowCount(rows); at++)
    if (keeps(at)) kept.push(...rows.subarray(at * WIDTH, (at + 1) * WIDTH));
  return Float64Array.from(kept);
}

/** Makes the first row hold a line's usage. */
export function fillRow(rows: Rows, usage: LineUsage, names: Names): void {
  rows[ID] = requestKey(usage.id, usage);
  rows[TIME] = usage.time;
  rows[MODEL] = names.indexOf(usage.model);
  rows[OWNER] = usage.owner === undefined ? NO_OWNER : names.indexOf(usage.owner);
  rows[FLAGS] = usage.flags;
  rows[INPUT] = usage.input;
  rows[OUTPUT] = usage.output;
  rows[CACHE_WRITE_5M] = usage.cacheWrite5m;
  rows[CACHE_WRITE_1H] = usage.cacheWrite1h;
  rows[CACHE_READ] = usage.cacheRead;
  rows[WEB_SEARCHES] = usage.webSearches;
}

export function setOwner(rows: Rows, at: number, owner: number): void {
  rows[at * WIDTH + OWNER] = owner;
}

export function setModelAndFlags(rows: Rows, at: number, model: number, flags: number): void {
  rows[at * WIDTH + MODEL] = model;
  rows[at * WIDTH + FLAGS] = flags;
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
 * output counts, with its model.
 */
export function mergeCopy(rows: Rows, row: number, copy: Rows, copyRow: number): void {
  const at = row * WIDTH;
  const from = copyRow * WIDTH;
  const [held, offered] = [cell(rows, at + FLAGS), cell(copy, from + FLAGS)];
  const lead = cell(copy, from + OUTPUT) - cell(rows, at + OUTPUT);
  const wins = lead > 0 || (lead === 0 && (offered & FINISHED) > (held & FINISHED));
  rows[at + TIME] = Math.min(cell(rows, at + TIME), cell(copy, from + TIME));
  rows[at + FLAGS] =
    ((wins ? offered : held) & ~(SUBAGENT | REQUEST_TAG)) |
    (held & SUBAGENT) |
    ((held | offered) & FINISHED) |
    (held & REQUEST_TAG || offered & REQUEST_TAG);
  if (!wins) return;
  rows[at + MODEL] = cell(copy, from + MODEL);
  for (let field = INPUT; field < WIDTH; field++) rows[at + field] = cell(copy, from + field);
}

export function chargesAt(rows: Rows, row: number): Tokens & Surcharges {
  const at = row * WIDTH;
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

export function addCounts(sum: Tokens & { webSearches: number }, rows: Rows, row: number): void {
  const at = row * WIDTH;
  sum.input += rows[at + INPUT] as number;
  sum.output += rows[at + OUTPUT] as number;
  sum.cacheWrite5m += rows[at + CACHE_WRITE_5M] as number;
  sum.cacheWrite1h += rows[at + CACHE_WRITE_1H] as number;
  sum.cacheRead += rows[at + CACHE_READ] as number;
  sum.webSearches += rows[at + WEB_SEARCHES] as number;
}

/** The counts that make up the prompt's size, as text to compare. */
export function promptAt(rows: Rows, row: number): string {
  const at = row * WIDTH;
  return `${rows[at + INPUT]},${rows[at + CACHE_WRITE_5M]},${rows[at + CACHE_WRITE_1H]},${rows[at + CACHE_READ]}`;
}

/** An open-addressed table that compares ids as integers: a command ends before a Map's code is optimised. */
export class RowsById {
  /** The same bytes as the rows. */
  readonly #words: Int32Array;
  /** One more than the number of the first row with each id. */
  readonly #slots: Int32Array;

  constructor(rows: Rows) {
    this.#words = new Int32Array(rows.buffer);
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(rowCount(rows) * 2 + 1)));
  }

  /** The first row with the id of row `at`. A new id is noted as standing at `end`, which is then the answer. */
  firstLike(at: number, end: number): number {
    const slots = this.#slots;
    const words = this.#words;
    const mask = slots.length - 1;
    const first = words[(at * WIDTH + ID) * 2] as number;
    const second = words[(at * WIDTH + ID) * 2 + 1] as number;
    for (let slot = (first ^ second) & mask; ; slot = (slot + 1) & mask) {
      const row = (slots[slot] as number) - 1;
      if (row < 0) {
        slots[slot] = end + 1;
        return end;
      }
      const word = (row * WIDTH + ID) * 2;
      if (words[word] === first && words[word + 1] === second) return row;
    }
  }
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
