import { CstError } from "../../text/errors.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Days in one time zone, counted from 1970-01-01. */
export class Calendar {
  readonly #offsetAt: (time: number) => number;
  /** By UTC day; NaN for a day on which the clocks change. */
  readonly #offsets = new Map<number, number>();

  /** Without a zone, the machine's own. */
  constructor(timezone?: string) {
    this.#offsetAt = offsetsIn(timezone);
  }

  dayOf(time: number): number {
    return Math.floor(this.#wallTime(time) / DAY_MS);
  }

  /** `YYYY-MM-DD HH:MM` */
  clockOf(time: number): string {
    return new Date(this.#wallTime(time)).toISOString().slice(0, 16).replace("T", " ");
  }

  /** The day that a user wrote: a date, `today`, `yesterday`, or `7d` for the first of the last seven days. */
  parseDay(text: string, now = Date.now()): number {
    const word = text.trim().toLowerCase();
    const span = { today: "1d", yesterday: "2d" }[word] ?? word;
    if (/^[1-9]\d{0,4}d$/.test(span)) return this.dayOf(now) - Number.parseInt(span, 10) + 1;
    const date = word.replace(/^(\d{4})[/.]?(\d\d)[/.]?(\d\d)$/, "$1-$2-$3");
    const day = Date.parse(`${date}T00:00:00Z`) / DAY_MS;
    // Date.parse would take 30 February for 2 March.
    if (Number.isInteger(day) && dateOf(day) === date) return day;
    throw new CstError(
      "date-invalid",
      `"${text}" is not a date.`,
      "Write it as YYYY-MM-DD, today, yesterday, or 7d for the last seven days.",
    );
  }

  #wallTime(time: number): number {
    const day = Math.floor(time / DAY_MS);
    let offset = this.#offsets.get(day);
    if (offset === undefined) {
      offset = this.#offsetAt(day * DAY_MS);
      if (offset !== this.#offsetAt((day + 1) * DAY_MS)) offset = Number.NaN;
      this.#offsets.set(day, offset);
    }
    return time + (Number.isNaN(offset) ? this.#offsetAt(time) : offset);
  }
}

/** `YYYY-MM-DD` */
export function dateOf(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function mondayOf(day: number): number {
  // Day 0 was a Thursday.
  return day - ((day + 10) % 7);
}

function offsetsIn(timeZone: string | undefined): (time: number) => number {
  // Intl is slow to start, and these two need none of it.
  if (timeZone === undefined) return (time) => new Date(time).getTimezoneOffset() * -60_000;
  if (timeZone.toUpperCase() === "UTC") return () => 0;
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (time) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
      return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
    };
  } catch {
    throw new CstError(
      "timezone-invalid",
      `"${timeZone}" is not a time zone.`,
      "Use an IANA name, such as Europe/Berlin, America/Los_Angeles or UTC.",
    );
  }
}
