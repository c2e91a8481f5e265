import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { SessionRow } from "../catalog/sessions.js";
import { findSession, rowOf, sessionTitleOf } from "../catalog/sessions.js";
import { RunTitles } from "../catalog/titles.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Pricing } from "../ledger/load.js";
import { loadLedger } from "../ledger/load.js";
import { type OpenSession, openSession } from "../session/overview.js";
import type { SessionSummary } from "../usage/sessions.js";

const FRESH_MS = 500;
const LONGEST_FRESH_MS = 3000;
const OPEN_SESSIONS = 6;

/** An open session, and the queue in which its updates take turns. */
type Slot = { turn: ReturnType<typeof pLimit>; revision?: string; session?: OpenSession };

/** What the server remembers between requests: the ledger, titles, and the sessions last opened. */
export class ServerMemory {
  #ledger?: Promise<Ledger>;
  #staleAt = 0;
  #runs = new RunTitles();
  readonly #titles = new Map<string, { revision: string; title: string }>();
  readonly #open = new LRUCache<string, Slot>({ max: OPEN_SESSIONS });

  constructor(readonly config: Pricing) {}

  /** The ledger, cached briefly: the longer it takes to load, the longer it is kept. */
  ledger(): Promise<Ledger> {
    const started = performance.now();
    if (this.#ledger && started < this.#staleAt) return this.#ledger;
    this.#staleAt = Number.POSITIVE_INFINITY;
    this.#ledger = loadLedger(this.config).finally(() => {
      this.#runs = new RunTitles();
      const now = performance.now();
      this.#staleAt = now + Math.min(LONGEST_FRESH_MS, FRESH_MS + 5 * (now - started));
    });
    return this.#ledger;
  }

  row(session: SessionSummary): SessionRow {
    const revision = revisionOf(session);
    const known = this.#titles.get(session.id);
    const title = known?.revision === revision ? known.title : sessionTitleOf(session, this.#runs);
    this.#titles.set(session.id, { revision, title });
    return rowOf(session, title);
  }

  async session(query = ""): Promise<OpenSession> {
    const ledger = await this.ledger();
    const summary = findSession(ledger, query);
    const slot = this.#open.get(summary.id) ?? { turn: pLimit(1) };
    this.#open.set(summary.id, slot);
    // Two updates of one index must not interleave.
    return slot.turn(async () => {
      const revision = revisionOf(summary);
      if (!slot.session || slot.revision !== revision)
        slot.session = await openSession(ledger, summary, this.config.prices, slot.session?.index);
      slot.revision = revision;
      return slot.session;
    });
  }
}

/** Changes whenever one of a session's files does. */
export function revisionOf({ files }: SessionSummary): string {
  return `${files.reduce((total, { size }) => total + size, 0)}@${changedAt(files)}`;
}

export function changedAt(files: SessionSummary["files"]): number {
  return files.reduce((latest, { mtimeMs }) => Math.max(latest, mtimeMs), 0);
}
