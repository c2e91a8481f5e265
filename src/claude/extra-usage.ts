import { rmSync } from "node:fs";
import * as z from "zod";
import { userPath } from "../platform/paths.js";
import { readState, writeState } from "../platform/state.js";
import { orNothing } from "../text/errors.js";
import type { RateLimitInfo } from "./stream.js";

/** The windows that all of a subscription's models share. */
const SHARED_WINDOWS = ["five_hour", "seven_day"];
/** How long a spell with no reset time is taken to last. */
const ASSUMED_MS = 60 * 60_000;
/** For a reset time that passed while its reply was on the way. */
const GRACE_MS = 5000;

/** A stretch of time in which a subscription's replies are paid extra usage. Times are epoch milliseconds. */
const spellSchema = z.object({
  notedAt: z.number(),
  until: z.number(),
  /** Absent when Claude Code gave none. */
  resetsAt: z.number().optional(),
  /** Set when it is only this model that costs extra. */
  model: z.string().optional(),
});
export type Spell = z.infer<typeof spellSchema>;
const fileSchema = z.object({ version: z.literal(1), spells: z.array(spellSchema) });

export function isExtraUsage({ isUsingOverage, overageInUse }: RateLimitInfo): boolean {
  return Boolean(isUsingOverage || overageInUse);
}

/**
 * What is known of one login's extra usage. Only a paid reply shows it, so it is kept for every cst on this
 * machine: otherwise each resume, and each task of a batch, would buy a reply to find out again.
 */
export class ExtraUsage {
  readonly #path: string;
  /** What could not be saved. */
  #unsaved: Spell[] = [];

  constructor(login: string) {
    this.#path = userPath("cache", "extra-usage", `${login}.json`);
  }

  /** The spell that a request to this model would fall in. */
  spellFor(model: string, now = Date.now()): Spell | undefined {
    return this.#spells.find((spell) => covers(spell, model) && spell.until > now);
  }

  /** Takes in what Claude Code says after a reply of a call that began at `startedAt`. */
  note(info: RateLimitInfo, model: string, startedAt: number, now = Date.now()): void {
    const known = this.#spells;
    // What another call has noted since this one began may be newer than this reply.
    const outdated = known.filter((spell) => covers(spell, model) && spell.notedAt < startedAt);
    const spells = known.filter((spell) => !outdated.includes(spell));
    if (isExtraUsage(info)) {
      const reset = resetOf(info);
      // A reset that has been waited for in vain is none.
      const isStale = reset && reset <= now && outdated.some(({ resetsAt }) => resetsAt === reset);
      const resetsAt = isStale ? undefined : reset;
      const isShared = info.isUsingOverage && SHARED_WINDOWS.includes(info.rateLimitType ?? "five_hour");
      spells.unshift({
        notedAt: now,
        until: resetsAt ? Math.max(resetsAt, now + GRACE_MS) : now + ASSUMED_MS,
        resetsAt,
        model: isShared ? undefined : model,
      });
    } else if (outdated.length === 0) return;
    this.#save(spells);
  }

  get #spells(): Spell[] {
    return [...this.#unsaved, ...(orNothing(() => readState(this.#path, fileSchema))?.spells ?? [])];
  }

  #save(spells: Spell[]): void {
    this.#unsaved = [];
    try {
      if (spells.length > 0) writeState(this.#path, { version: 1, spells });
      else rmSync(this.#path, { force: true });
    } catch {
      // With a read-only cache folder the run must pause all the same.
      this.#unsaved = spells;
    }
  }
}

function covers(spell: Spell, model: string): boolean {
  return (spell.model ?? model) === model;
}

/** Extra usage lasts until every full window has reset. */
function resetOf({ status, resetsAt, unifiedWindows = {} }: RateLimitInfo): number | undefined {
  const full = Object.entries(unifiedWindows)
    .filter(([name, window]) => SHARED_WINDOWS.includes(name) && window.utilization >= 1)
    .map(([, window]) => window.resetsAt ?? 0);
  return Math.max(status === "rejected" ? (resetsAt ?? 0) : 0, ...full) * 1000 || undefined;
}
