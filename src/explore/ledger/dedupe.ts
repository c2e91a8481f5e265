import { costAt, type PriceOverrides, priceOf } from "../../claude/prices.js";
import type { Ledger, LedgerFile, LedgerSession } from "./ledger.js";
import { projectOf } from "./projects.js";
import * as Row from "./rows.js";
import { SharedIds } from "./shared-ids.js";

/** Pools the files' rows, so that each request stands once, with the session that made it. */
export function dedupe(files: LedgerFile[]): Pick<Ledger, "rows" | "models" | "sessions"> {
  const ordered = files.toSorted(ownersFirst);
  const sessions = new Map<string, LedgerSession & { index: number }>();
  const sessionOf = (id: string, { entry }: LedgerFile) => {
    const index = sessions.size;
    const session = sessions.get(id) ?? { id, index, project: "", cwd: "", files: [], parent: undefined };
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

  const pool = new Pool(ordered.reduce((total, { entry }) => total + Row.rowCount(entry.rows), 0));
  for (const file of ordered) {
    const session = sessionOf(file.session, file);
    const forkedFrom = pool.add(file, session.index, (id) => sessionOf(id, file).index);
    if (file.kind === "main" && forkedFrom !== Row.NO_OWNER) session.parent = forkedFrom;
  }
  return { rows: pool.rows, models: pool.models.list, sessions: [...sessions.values()] };
}

/** The first file to hold a request owns it: main threads before the others, older before newer. */
function ownersFirst(a: LedgerFile, b: LedgerFile): number {
  return (
    Number(a.kind !== "main") - Number(b.kind !== "main") ||
    (a.entry.firstTime ?? 0) - (b.entry.firstTime ?? 0) ||
    a.entry.born - b.entry.born ||
    (a.path < b.path ? -1 : 1)
  );
}

/** Each file's rows are copied in bulk behind the pool, and then moved up or merged. */
class Pool {
  readonly models = new Row.Names();
  readonly #rows: Row.Rows;
  readonly #byId: Row.RowsById;
  readonly #sharedIds = new SharedIds();
  #count = 0;

  constructor(capacity: number) {
    this.#rows = Row.newRows(capacity);
    this.#byId = new Row.RowsById(this.#rows);
  }

  get rows(): Row.Rows {
    return Row.firstRows(this.#rows, this.#count);
  }

  /** Gives the owner of the file's last request that is another session's, or `NO_OWNER`. */
  add({ entry, kind }: LedgerFile, session: number, sessionNamed: (id: string) => number): number {
    const rows = this.#rows;
    const start = this.#count;
    const end = start + Row.rowCount(entry.rows);
    const models = new Int32Array(entry.names.length).fill(-1);
    const fileFlags = kind === "subagent" ? Row.SUBAGENT : 0;
    let forkedFrom = Row.NO_OWNER;
    Row.putRows(rows, start, entry.rows);
    for (let from = start; from < end; from++) {
      const model = Row.modelAt(rows, from);
      const named = Row.ownerAt(rows, from);
      if (models[model] === -1) models[model] = this.models.indexOf(entry.names[model] as string);
      Row.setModelAndFlags(rows, from, models[model] as number, Row.flagsAt(rows, from) | fileFlags);
      let at = this.#byId.firstLike(from, this.#count);
      if (at < this.#count)
        at = this.#sharedIds.placeOf({ rows, at }, { rows, at: from }, this.#count, start);
      let owner = session;
      if (at < this.#count) {
        Row.mergeCopy(rows, at, rows, from);
        owner = Row.ownerAt(rows, at);
      } else {
        if (at !== from) Row.moveRow(rows, at, from);
        this.#count++;
      }
      if (named !== Row.NO_OWNER) owner = sessionNamed(entry.names[named] as string);
      Row.setOwner(rows, at, owner);
      if (owner !== session) forkedFrom = owner;
    }
    return forkedFrom;
  }
}

/** Each request is priced on its own, since its size and speed can change the rate. */
export function costsOf({ rows, models }: Pick<Ledger, "rows" | "models">, overrides?: PriceOverrides) {
  const prices = models.map((model) => priceOf(model, overrides));
  const costs = new Float64Array(Row.rowCount(rows));
  for (let index = 0; index < costs.length; index++) {
    const price = prices[Row.modelAt(rows, index)];
    const charges = Row.chargesAt(rows, index);
    costs[index] = price ? costAt(price, charges, charges) : Number.NaN;
  }
  return costs;
}
