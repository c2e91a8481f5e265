import { isRecord, parseJson } from "../../text/json.js";
import { fields, textOf } from "../fields.js";
import { sideCallOf, timeOf, usagesIn } from "./line-usage.js";
import * as Row from "./rows.js";
import { IDLE_TYPES } from "./shapes.js";
import { SharedIds } from "./shared-ids.js";

/** One of Claude Code's own running totals, and where it stands among the file's requests. */
export interface Checkpoint {
  usd: number;
  /** When the count began. A fork inherits this along with the total. */
  startTime: number;
  after: number;
  /** The time of the next request, once there is one. */
  before?: number;
}

/** All that is known of one file, up to `offset`. It holds no prices and no conversation. */
export interface FileTally {
  offset: number;
  /** A digest of the bytes at the file's start and before `offset`. */
  digest: string;
  rows: Row.Rows;
  names: string[];
  cwd?: string;
  sessionId?: string;
  firstTime?: number;
  lastTime?: number;
  checkpoints: Checkpoint[];
  malformed: number;
  cutOff: boolean;
  unknownTypes: string[];
  unknown: number;
  /** A side call's answer names no model, so such a file can only be read from its start. */
  hasSideCalls: boolean;
}

const KNOWN_TYPES = new Set([...IDLE_TYPES, "assistant", "attachment", "progress", "cost-state"]);
const MOST_TYPES_NAMED = 10;
const copy = Row.newRows(1);

/** Gathers one file's lines into a reading. */
export class Tally {
  readonly reading: FileTally;
  readonly #names: Row.Names;
  /** Where the first row with each message id stands. */
  readonly #places = new Map<number, number>();
  readonly #sharedIds = new SharedIds();
  /** The model of the side call that each line descends from, by the line's uuid. */
  readonly #sent = new Map<unknown, string>();
  #rows: Row.Rows;
  #count: number;

  constructor(earlier?: FileTally) {
    this.reading = earlier ? structuredClone({ ...earlier, rows: Row.newRows() }) : emptyReading();
    this.#names = new Row.Names(this.reading.names);
    const rows = earlier?.rows ?? this.reading.rows;
    this.#count = Row.rowCount(rows);
    this.#rows = Row.newRows(this.#count + 64, rows);
    for (let at = 0; at < this.#count; at++) {
      const key = Row.idAt(rows, at);
      const first = this.#places.get(key);
      if (first === undefined) this.#places.set(key, at);
      else for (const place of [first, at]) this.#sharedIds.note({ rows, at: place });
    }
  }

  /** Whether the next line matters even if it holds no request. */
  get wantsEveryLine(): boolean {
    const { cwd, firstTime, hasSideCalls } = this.reading;
    return hasSideCalls || cwd === undefined || firstTime === undefined;
  }

  /** False for text that is not JSON, which is left for the caller to count. */
  addLine(text: string): boolean {
    // This drops a byte order mark too.
    const trimmed = text.trim();
    if (trimmed === "") return true;
    const record = parseJson(trimmed);
    if (isRecord(record)) this.#addRecord(record);
    return isRecord(record);
  }

  add(usage: Row.LineUsage): void {
    const { reading } = this;
    Row.fillRow(copy, usage, this.#names);
    reading.lastTime = Math.max(reading.lastTime ?? 0, usage.time);
    const at = this.#placeOf(Row.idAt(copy, 0), Row.tagAt(copy, 0));
    if (at === this.#count) this.#append(usage.time);
    else Row.mergeCopy(this.#rows, at, copy, 0);
  }

  finish(): FileTally {
    this.reading.rows = Row.firstRows(this.#rows, this.#count).slice();
    return this.reading;
  }

  /** Where the request in `copy` stands; for a new one, the end of the rows. */
  #placeOf(key: number, tag: number): number {
    const rows = this.#rows;
    const first = this.#places.get(key);
    if (first === undefined) {
      this.#places.set(key, this.#count);
      return this.#count;
    }
    // Nearly always a further line of the same response.
    if (tag !== 0 && tag === Row.tagAt(rows, first)) return first;
    return this.#sharedIds.placeOf({ rows, at: first }, { rows: copy, at: 0 }, this.#count);
  }

  #append(time: number): void {
    if (this.#count === Row.rowCount(this.#rows)) this.#rows = Row.newRows(this.#count * 2, this.#rows);
    Row.putRows(this.#rows, this.#count++, copy);
    const checkpoint = this.reading.checkpoints.at(-1);
    if (checkpoint) checkpoint.before ??= time;
  }

  #addRecord(record: Record<string, unknown>): void {
    const { reading } = this;
    if (this.wantsEveryLine) {
      reading.cwd ??= textOf(record.cwd);
      reading.sessionId ??= textOf(record.sessionId);
      reading.firstTime ??= timeOf(record);
    }
    const type = textOf(record.type) ?? "(no type)";
    if (!KNOWN_TYPES.has(type)) {
      reading.unknown++;
      const { unknownTypes } = reading;
      if (unknownTypes.length < MOST_TYPES_NAMED && !unknownTypes.includes(type)) unknownTypes.push(type);
    }
    if (type === "cost-state" && typeof record.totalCostUSD === "number") {
      const startTime = Number(record.startTime) || 0;
      reading.checkpoints.push({ usd: record.totalCostUSD, startTime, after: reading.lastTime ?? 0 });
    }
    const model = textOf(fields(sideCallOf(record)?.sent).model) ?? this.#sent.get(record.parentUuid);
    if (model !== undefined && textOf(record.uuid)) {
      reading.hasSideCalls = true;
      this.#sent.set(record.uuid, model);
    }
    const usages = usagesIn(record, model);
    if (!usages) reading.malformed++;
    for (const usage of usages ?? []) {
      // A request without a date still cost money: it takes its neighbour's.
      if (Number.isNaN(usage.time)) usage.time = reading.lastTime ?? reading.firstTime ?? Number.NaN;
      if (Number.isNaN(usage.time)) reading.malformed++;
      else this.add(usage);
    }
  }
}

function emptyReading(): FileTally {
  return {
    offset: 0,
    digest: "",
    rows: Row.newRows(),
    names: [],
    cwd: undefined,
    sessionId: undefined,
    firstTime: undefined,
    lastTime: undefined,
    checkpoints: [],
    malformed: 0,
    cutOff: false,
    unknownTypes: [],
    unknown: 0,
    hasSideCalls: false,
  };
}
