import { FINISHED, flagsAt, idAt, promptAt, type Rows, SUBAGENT, tagAt, timeAt } from "./rows.js";

/** A row among others. */
export interface RowAt {
  rows: Rows;
  at: number;
}

/**
 * Tells apart the rows that share a message id. Nearly always they are copies of one request, but some relays
 * give every response the same id. The request id then differs, or where there is none, the prompt's size.
 */
export class SharedIds {
  /** The ids that have turned out to stand for more than one request. */
  readonly #reused = new Set<number>();
  /** Where the requests with those ids stand, by each of `namesOf`. */
  readonly #places = new Map<string, number>();

  /**
   * Where the request of `copy` stands in the rows of `first`, the first row with its id. A request that is not
   * there yet is noted at `end`, which is then the answer. Rows before `fileStart` came from other files.
   */
  placeOf(first: RowAt, copy: RowAt, end: number, fileStart = 0): number {
    if (!this.#reused.has(idAt(first.rows, first.at))) {
      if (isCopy(first, copy) || isReplay(first, copy, first.at < fileStart)) return first.at;
      this.note(first);
    }
    const known = this.#find(first, copy, fileStart);
    if (known === undefined) this.note(copy, end);
    return known ?? end;
  }

  /** Records that a request whose id others have too stands at `place`. */
  note(row: RowAt, place = row.at): void {
    this.#reused.add(idAt(row.rows, row.at));
    for (const name of Object.values(namesOf(row))) this.#places.set(name, place);
  }

  #find({ rows, at: first }: RowAt, copy: RowAt, fileStart: number): number | undefined {
    const { byTag, byPrompt, byMoment } = namesOf(copy);
    const lookUp = (name: string, fits: (row: RowAt) => boolean) => {
      const at = this.#places.get(name);
      return at !== undefined && fits({ rows, at }) ? at : undefined;
    };
    if (!tagOf(copy)) return this.#places.get(byPrompt) ?? (has(copy, FINISHED) ? undefined : first);
    return (
      lookUp(byTag, (row) => promptsAgree(row, copy)) ??
      lookUp(byPrompt, (row) => isCopy(row, copy)) ??
      lookUp(byMoment, ({ at }) => at < fileStart && has(copy, SUBAGENT))
    );
  }
}

/** A gateway's lines have no request id, nor do the rows of older history. */
function isCopy(row: RowAt, copy: RowAt): boolean {
  return tagOf(row) && tagOf(copy) ? tagOf(row) === tagOf(copy) : promptsAgree(row, copy);
}

/** A side question (`/btw`) writes the conversation's lines again in a file of its own, under new request ids. */
function isReplay(row: RowAt, copy: RowAt, inOtherFile: boolean): boolean {
  const fits = inOtherFile
    ? has(copy, SUBAGENT) || timeAt(row.rows, row.at) === timeAt(copy.rows, copy.at)
    : has(copy, SUBAGENT) && !has(row, FINISHED);
  return fits && promptsAgree(row, copy);
}

/** The counts of an unfinished line prove nothing: some gateways give them only at a response's end. */
function promptsAgree(row: RowAt, copy: RowAt): boolean {
  return (
    !(has(row, FINISHED) && has(copy, FINISHED)) ||
    promptAt(row.rows, row.at) === promptAt(copy.rows, copy.at)
  );
}

function namesOf(row: RowAt) {
  const byPrompt = `${idAt(row.rows, row.at)},${promptAt(row.rows, row.at)}`;
  const byTag = `${idAt(row.rows, row.at)}#${tagOf(row)}`;
  return { byTag, byPrompt, byMoment: `${byPrompt}@${timeAt(row.rows, row.at)}` };
}

function has(row: RowAt, flag: number): boolean {
  return (flagsAt(row.rows, row.at) & flag) !== 0;
}

function tagOf(row: RowAt): number {
  return tagAt(row.rows, row.at);
}
