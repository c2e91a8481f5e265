import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { userPath } from "../../platform/paths.js";
import { orNothing } from "../../text/errors.js";
import { realPath } from "./discover.js";
import { FINISHED, filterRows, flagsAt, idAt, newRows, type Rows, rowCount, taggedKey } from "./rows.js";
import { nameOfRoot, readSealed, type Sealed, writeSealed } from "./sealed.js";
import type { FileTally } from "./tally.js";

/** What was read from one transcript. It stays when the transcript goes. */
export interface HistoryEntry extends FileTally {
  /** The transcript's path below `projects/`. */
  name: string;
  /** When the file was made, as far as can be told. */
  born: number;
  /** Git's common directory for `cwd`, noted while it can still be found. */
  repository?: string;
  /** Set on requests that a rewritten transcript no longer holds. */
  replaced?: true;
}

interface Month {
  /** Tells whether another process has replaced the file since it was read. */
  stamp: string;
  file: Sealed<unknown>;
  entries: HistoryEntry[];
  current: Map<string, HistoryEntry>;
  changed: boolean;
}

interface Stored {
  root: string;
  entries: Omit<HistoryEntry, "rows">[];
  /** How many of the file's numbers each entry has. */
  lengths: number[];
}

const VERSION = 1;
const MONTH_FILE = /^(\d{4}-\d\d|undated)\.jsonl$/;

/** One Claude Code folder's entries, in a file for each month in which transcripts began. */
export class History {
  readonly #folder: string;
  readonly #months = new Map<string, Month>();

  constructor(readonly root: string) {
    this.#folder = userPath("history", nameOfRoot(root));
  }

  get entries(): HistoryEntry[] {
    return [...this.#months.values()].flatMap((month) => month.entries);
  }

  get isDamaged(): boolean {
    return [...this.#months.values()].some(({ file }) => file.state === "damaged");
  }

  /** Loads the months that were written since a time, and those that changed since they were loaded. */
  load(since: number): void {
    for (const [month, { stamp }] of this.#months) {
      if (stamp !== this.#stat(month).stamp) this.#months.delete(month);
    }
    for (const name of namesIn(this.#folder)) {
      const month = MONTH_FILE.exec(name)?.[1];
      if (month && this.#stat(month).written >= since) this.#month(month);
    }
  }

  find(month: string, name: string): HistoryEntry | undefined {
    return this.#month(month).current.get(name);
  }

  /** Stores a new reading. Unless it continues the last, requests that only the last had are kept beside it. */
  put(entry: HistoryEntry, resumed: boolean): void {
    const month = this.#month(monthOf(entry));
    const old = month.current.get(entry.name);
    if (old) {
      const rows = resumed ? newRows() : lostRows(old.rows, entry.rows);
      const kept = rows.length > 0 ? [{ ...old, rows, replaced: true as const }] : [];
      month.entries.splice(month.entries.indexOf(old), 1, ...kept);
    }
    month.entries.push(entry);
    month.current.set(entry.name, entry);
    month.changed = true;
  }

  noteRepository(entry: HistoryEntry, repository: string): void {
    entry.repository = repository;
    this.#month(monthOf(entry)).changed = true;
  }

  /** Only the holder of the history's lock may call this. */
  async save(): Promise<void> {
    for (const [name, month] of this.#months) {
      const path = this.#path(name);
      if (month.file.state === "damaged") {
        const { unusedPath } = await import("../../platform/files.js");
        renameSync(path, unusedPath(`${path}.damaged`));
        month.file = { state: "absent" };
      }
      if (!month.changed || month.file.state === "unusable") continue;
      const rows = month.entries.map((entry) => entry.rows);
      const entries = month.entries.map((entry) => ({ ...entry, rows: undefined }));
      const stored: Stored = { root: this.root, entries, lengths: rows.map(({ length }) => length) };
      await writeSealed(path, VERSION, stored, rows);
    }
  }

  /** A sentence for each file whose totals are missing. */
  warnings(): string[] {
    const unused = [...this.#months].flatMap(([month, { file }]) => {
      const reason = file.state === "unusable" ? file.reason : file.state === "damaged" && "it is damaged";
      return reason ? [`The history in ${this.#path(month)} was left out and left as it is: ${reason}.`] : [];
    });
    const setAside = namesIn(this.#folder)
      .filter((name) => /\.damaged(-\d+)?$/.test(name))
      .map(
        (name) =>
          `Damaged history was set aside as ${join(this.#folder, name)}, so totals may lack deleted transcripts. Restore it from a backup, or delete it to end this warning.`,
      );
    return [...unused, ...setAside];
  }

  #month(name: string): Month {
    const loaded = this.#months.get(name);
    if (loaded) return loaded;
    const { stamp } = this.#stat(name);
    const file = readSealed<Stored>(this.#path(name), VERSION);
    const entries = file.state === "sound" ? decode(file.value, file.numbers) : [];
    const current = new Map(entries.filter(({ replaced }) => !replaced).map((entry) => [entry.name, entry]));
    const month = { stamp, entries, current, changed: false, file };
    this.#months.set(name, month);
    return month;
  }

  #path(month: string): string {
    return join(this.#folder, `${month}.jsonl`);
  }

  #stat(month: string): { stamp: string; written: number } {
    const stats = orNothing(() => statSync(this.#path(month)));
    return {
      stamp: stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "",
      written: stats?.mtimeMs ?? 0,
    };
  }
}

/** The Claude Code folders that have a history, besides these. */
function otherRoots(roots: string[]): string[] {
  const own = roots.map(nameOfRoot);
  return namesIn(userPath("history"))
    .filter((folder) => !own.includes(folder))
    .flatMap((folder) => {
      for (const name of namesIn(userPath("history", folder)).filter((name) => MONTH_FILE.test(name))) {
        const file = readSealed<Stored>(userPath("history", folder, name), VERSION);
        if (file.state === "sound") return file.value.root;
      }
      return [];
    });
}

function namesIn(folder: string): string[] {
  // An absent folder is an empty history; saving to an unreadable one fails and says so.
  return peekFolder(folder).sort();
}

export function monthOf({ firstTime }: FileTally): string {
  return firstTime === undefined ? "undated" : new Date(firstTime).toISOString().slice(0, 7);
}

function decode({ entries, lengths }: Stored, numbers: Rows): HistoryEntry[] {
  let end = 0;
  return entries.map((entry, index) => {
    const start = end;
    end += lengths[index] as number;
    return Object.assign(entry, { rows: numbers.subarray(start, end) });
  });
}

/** The old rows that the new ones lack, or hold only unfinished. */
function lostRows(old: Rows, fresh: Rows): Rows {
  const finished = new Map<number, number>();
  for (let at = 0; at < rowCount(fresh); at++) {
    const [id, flags] = [idAt(fresh, at), flagsAt(fresh, at)];
    // The rows of older history have no tag.
    for (const key of [id, taggedKey(id, flags)])
      finished.set(key, (finished.get(key) ?? 0) | (flags & FINISHED));
  }
  return filterRows(old, (at) => {
    const flags = flagsAt(old, at);
    return (finished.get(taggedKey(idAt(old, at), flags)) ?? -1) < (flags & FINISHED);
  });
}

/**
 * The histories kept under paths that these Claude Code folders had before they were moved. Such a path is
 * gone or has become a link, and its history shares a transcript with a later one.
 */
export function historiesBeforeMoves(present: History[]): History[] {
  const orphans = new Set(
    otherRoots(present.map(({ root }) => root))
      .filter((root) => realPath(root) !== root)
      .map((root) => new History(root)),
  );
  if (orphans.size === 0) return [];
  for (const orphan of orphans) orphan.load(0);
  const identity = ({ name, firstTime }: HistoryEntry) => `${firstTime} ${name}`;
  // This grows as it is walked, for a folder that was moved more than once.
  const related = [...present];
  for (const { entries } of related) {
    const known = new Set(entries.map(identity));
    for (const orphan of orphans) {
      if (!orphan.entries.some((entry) => known.has(identity(entry)))) continue;
      orphans.delete(orphan);
      related.push(orphan);
    }
  }
  return related.slice(present.length);
}
