import { userPath } from "../../platform/paths.js";
import { findTranscripts, type TranscriptFile, type Unreadable } from "./discover.js";
import { History, type HistoryEntry, monthOf } from "./history.js";
import { nameOfRoot, readSealed, writeSealed } from "./sealed.js";
import type { FileTally } from "./tally.js";
import { runJobs } from "./threads.js";

/** One Claude Code folder: its transcripts, and the history that is kept up to date with them. */
export class TranscriptFolder {
  readonly history: History;
  readonly files: TranscriptFile[];
  readonly unreadable: Unreadable[];
  /** The entries whose transcripts exist. */
  readonly live = new Map<HistoryEntry, TranscriptFile>();
  #marks = new Map<string, Mark>();
  #stale: { file: TranscriptFile; earlier?: HistoryEntry }[] = [];
  #marksChanged = false;

  /** Files last changed before `since` are left unread. */
  constructor(
    readonly root: string,
    readonly since: number,
  ) {
    this.history = new History(root);
    ({ files: this.files, unreadable: this.unreadable } = findTranscripts(root));
    this.compare();
  }

  get isBehind(): boolean {
    return this.#stale.length > 0 || this.history.isDamaged;
  }

  /** Works out which files the history does not have in full. */
  compare(): void {
    this.#marks = loadMarks(this.root);
    this.history.load(this.since);
    this.live.clear();
    this.#stale = [];
    for (const file of this.files) {
      const { ino, size, mtimeMs } = file.stats;
      if (mtimeMs < this.since) continue;
      const mark = this.#marks.get(file.name);
      const entry = mark && this.history.find(mark[3], file.name);
      const known = mark && entry && entry.offset === mark[4] && entry.digest === mark[5] && ino === mark[0];
      if (known && size === mark[1] && mtimeMs === mark[2]) this.live.set(entry, file);
      else this.#stale.push({ file, earlier: known && size > mark[1] ? entry : undefined });
    }
  }

  async catchUp(): Promise<void> {
    // Largest first, so that no thread is left alone with a big file at the end.
    const jobs = this.#stale
      .map(({ file, earlier }) => ({ file, earlier, bytes: file.stats.size - (earlier?.offset ?? 0) }))
      .sort((a, b) => b.bytes - a.bytes);
    const results = await runJobs(
      jobs.map(({ file, earlier, bytes }) => ({ path: file.path, earlier, bytes })),
    );
    jobs.forEach(({ file }, index) => {
      const result = results[index] ?? {};
      if ("reading" in result) this.#store(file, result.reading, result.resumed);
      else if (result.failure) this.unreadable.push({ path: file.path, reason: result.failure });
    });
  }

  /** History first: a mark whose entry was never saved is ignored, so a crash in between loses nothing. */
  async save(): Promise<void> {
    await this.history.save();
    if (!this.#marksChanged) return;
    const present = new Set(this.files.map(({ name }) => name));
    const marks = [...this.#marks].filter(([name]) => present.has(name));
    await writeSealed(cachePath(this.root), VERSION, marks);
  }

  #store({ name, stats, path }: TranscriptFile, reading: FileTally, resumed: boolean): void {
    const month = monthOf(reading);
    const old = this.history.find(month, name);
    const entry = Object.assign(reading, {
      name,
      // A copied or restored file is born after its last line, which then tells its age better.
      born: Math.min(stats.birthtimeMs || stats.mtimeMs, reading.lastTime ?? stats.mtimeMs),
      repository: old?.cwd === reading.cwd ? old?.repository : undefined,
    });
    this.history.put(entry, resumed);
    this.live.set(entry, { name, stats, path });
    this.#marks.set(name, [stats.ino, stats.size, stats.mtimeMs, month, entry.offset, entry.digest]);
    this.#marksChanged = true;
  }
}

/** The state of a transcript when it was last read, and which entry of the history that gave. */
type Mark = [ino: number, size: number, mtimeMs: number, month: string, offset: number, digest: string];

/** Raise this when the reader learns to count something new: every transcript is then read again. */
const VERSION = 2;

/** By transcript name. Without a sound cache there are none, and everything is read again. */
function loadMarks(root: string): Map<string, Mark> {
  const file = readSealed<[string, Mark][]>(cachePath(root), VERSION);
  return new Map(file.state === "sound" ? file.value : []);
}

function cachePath(root: string): string {
  return userPath("cache", "ledger", `${nameOfRoot(root)}.jsonl`);
}
