import { rmSync } from "node:fs";
import * as z from "zod";
import { userPath } from "../platform/paths.js";
import { readState, writeState } from "../platform/state.js";
import { orNothing } from "../text/errors.js";
import type { RateLimitInfo } from "./stream.js";

/** The windows that all of a subscription's models share. */
const SHARED_WINDOWS = ["five_hour", "seven_day"];
/** How long extra usage is assumed to last when Claude Code gives no reset time. */
const ASSUMED_MS = 60 * 60_000;
/** For a reset time that passed while its reply was on the way. */
const GRACE_MS = 5000;

/** A stretch of time in which a subscription's replies are paid extra usage. Times are epoch milliseconds. */
const periodSchema = z.object({
  notedAt: z.number(),
  until: z.number(),
  /** Absent when Claude Code gave none. */
  resetsAt: z.number().optional(),
  /** Set when it is only this model that costs extra. */
  model: z.string().optional(),
});
export type ExtraUsagePeriod = z.infer<typeof periodSchema>;
const fileSchema = z.object({ version: z.literal(1), spells: z.array(periodSchema) });

export function isExtraUsage({ isUsingOverage, overageInUse }: RateLimitInfo): boolean {
  return Boolean(isUsingOverage || overageInUse);
}

/**
 * When one login is on paid extra usage. Only a paid reply reveals that, so it is cached for every cst on this
 * machine: otherwise each resume, and each task of a batch, would pay for a reply to find out again.
 */
export class ExtraUsage {
  readonly #path: string;
  /** Kept in memory when the cache file cannot be written. */
  #unsaved: ExtraUsagePeriod[] = [];

  constructor(login: string) {
    this.#path = userPath("cache", "extra-usage", `${login}.json`);
  }

  /** The period of extra usage that a request to this model would fall in. */
  periodFor(model: string, now = Date.now()): ExtraUsagePeriod | undefined {
    return this.#periods.find((period) => covers(period, model) && period.until > now);
  }

  /** Records the rate limit status that came with a reply, in a call that began at `startedAt`. */
  note(info: RateLimitInfo, model: string, startedAt: number, now = Date.now()): void {
    const known = this.#periods;
    // What another call has noted since this one began may be newer than this reply.
    const outdated = known.filter((period) => covers(period, model) && period.notedAt < startedAt);
    const periods = known.filter((period) => !outdated.includes(period));
    if (isExtraUsage(info)) {
      const reset = resetOf(info);
      // The same reset time has passed once already and the usage is still extra, so it is not trusted again.
      const isStale = reset && reset <= now && outdated.some(({ resetsAt }) => resetsAt === reset);
      const resetsAt = isStale ? undefined : reset;
      const isShared = info.isUsingOverage && SHARED_WINDOWS.includes(info.rateLimitType ?? "five_hour");
      periods.unshift({
        notedAt: now,
        until: resetsAt ? Math.max(resetsAt, now + GRACE_MS) : now + ASSUMED_MS,
        resetsAt,
        model: isShared ? undefined : model,
      });
    } else if (outdated.length === 0) return;
    this.#save(periods);
  }

  get #periods(): ExtraUsagePeriod[] {
    return [...this.#unsaved, ...(orNothing(() => readState(this.#path, fileSchema))?.spells ?? [])];
  }

  #save(periods: ExtraUsagePeriod[]): void {
    this.#unsaved = [];
    try {
      if (periods.length > 0) writeState(this.#path, { version: 1, spells: periods });
      else rmSync(this.#path, { force: true });
    } catch {
      // With a read-only cache folder the run must pause all the same.
      this.#unsaved = periods;
    }
  }
}

function covers(period: ExtraUsagePeriod, model: string): boolean {
  return (period.model ?? model) === model;
}

/** Extra usage lasts until every full window has reset. */
function resetOf({ status, resetsAt, unifiedWindows = {} }: RateLimitInfo): number | undefined {
  const full = Object.entries(unifiedWindows)
    .filter(([name, window]) => SHARED_WINDOWS.includes(name) && window.utilization >= 1)
    .map(([, window]) => window.resetsAt ?? 0);
  return Math.max(status === "rejected" ? (resetsAt ?? 0) : 0, ...full) * 1000 || undefined;
}
