import type { Ledger, LedgerFile, LedgerSession } from "./ledger.js";
import { projectOf } from "./projects.js";
import { FLAGS, ID, MODEL, mergeCopy, Names, NO_OWNER, OWNER, SUBAGENT, WIDTH } from "./rows.js";
import { SharedIds } from "./shared-ids.js";

/** Pools the files' rows, so that each request stands once, with the session that made it. */
export function dedupe(files: LedgerFile[]): Pick<Ledger, "rows" | "models" | "sessions"> {
  const ordered = files.toSorted(byClaim);
  const sessions = new Map<string, LedgerSession & { index: number }>();
  const sessionOf = (id: string, { entry }: LedgerFile) => {
    const session = sessions.get(id) ?? {
      id,
      index: sessions.size,
      project: "",
      cwd: "",
      files: [],
      parent: undefined,
    };
    if (!session.cwd) {
      session.cwd = entry.cwd ?? "";
      session.project = entry.cwd
        ? projectOf(entry.cwd, entry.repository)
        : (entry.name.split(/[/\\]/)[0] ?? "");
    }
    sessions.set(id, session);
    return session;
  };
  for (const file of ordered) sessionOf(file.session, file).files.push(file);

  const pool = new Pool(ordered.reduce((total, { entry }) => total + entry.rows.length, 0));
  for (const file of ordered) {
    const session = sessionOf(file.session, file);
    const lender = pool.add(file, session.index, (id) => sessionOf(id, file).index);
    if (file.kind === "main" && lender !== NO_OWNER) session.parent = lender;
  }
  return { rows: pool.rows, models: pool.models.list, sessions: [...sessions.values()] };
}

/** The first file to hold a request owns it: main threads before the others, older before newer. */
function byClaim(a: LedgerFile, b: LedgerFile): number {
  return (
    Number(a.kind !== "main") - Number(b.kind !== "main") ||
    (a.entry.firstTime ?? 0) - (b.entry.firstTime ?? 0) ||
    a.entry.born - b.entry.born ||
    (a.path < b.path ? -1 : 1)
  );
}

/** Rows are copied in bulk and compared as integers: a command ends before slower code would be optimised. */
class Pool {
  readonly models = new Names();
  readonly #rows: Float64Array;
  /** The same bytes as `#rows`. */
  readonly #words: Int32Array;
  /** An open-addressed table of where the first row with each message id ends. */
  readonly #slots: Int32Array;
  readonly #sharedIds = new SharedIds();
  #length = 0;

  constructor(capacity: number) {
    this.#rows = new Float64Array(capacity);
    this.#words = new Int32Array(this.#rows.buffer);
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2((capacity / WIDTH) * 2 + 1)));
  }

  get rows(): Float64Array {
    return this.#rows.subarray(0, this.#length);
  }

  /** Gives the owner of the file's last request that is another session's, or `NO_OWNER`. */
  add({ entry, kind }: LedgerFile, session: number, sessionNamed: (id: string) => number): number {
    const rows = this.#rows;
    const start = this.#length;
    const end = start + entry.rows.length;
    const models = new Int32Array(entry.names.length).fill(-1);
    let lender = NO_OWNER;
    rows.set(entry.rows, start);
    for (let from = start; from < end; from += WIDTH) {
      const model = (rows[from + MODEL] as number) | 0;
      const named = (rows[from + OWNER] as number) | 0;
      if (models[model] === -1) models[model] = this.models.indexOf(entry.names[model] as string);
      if (kind === "subagent") rows[from + FLAGS] = (rows[from + FLAGS] as number) | SUBAGENT;
      let at = this.#firstWithId(from);
      if (at < this.#length)
        at = this.#sharedIds.placeOf({ rows, at }, { rows, at: from }, this.#length, start);
      let owner = session;
      if (at < this.#length) {
        if (mergeCopy(rows, at, rows, from)) rows[at + MODEL] = models[model] as number;
        owner = (rows[at + OWNER] as number) | 0;
      } else {
        if (at !== from) rows.copyWithin(at, from, from + WIDTH);
        rows[at + MODEL] = models[model] as number;
        this.#length += WIDTH;
      }
      if (named !== NO_OWNER) owner = sessionNamed(entry.names[named] as string);
      rows[at + OWNER] = owner;
      if (owner !== session) lender = owner;
    }
    return lender;
  }

  /** Where the first row with the id at `from` stands; for a new id, the end of the pool, which is then noted. */
  #firstWithId(from: number): number {
    const slots = this.#slots;
    const words = this.#words;
    const mask = slots.length - 1;
    const first = words[(from + ID) * 2] as number;
    const second = words[(from + ID) * 2 + 1] as number;
    for (let slot = (first ^ second) & mask; ; slot = (slot + 1) & mask) {
      const at = (slots[slot] as number) - WIDTH;
      if (at < 0) {
        slots[slot] = this.#length + WIDTH;
        return this.#length;
      }
      if (words[(at + ID) * 2] === first && words[(at + ID) * 2 + 1] === second) return at;
    }
  }
}
