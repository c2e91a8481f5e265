import { statSync } from "node:fs";
import { readSpan } from "../../platform/read-span.js";
import { messageOf } from "../../text/errors.js";
import { MAIN } from "../api/timeline.js";
import { asText, type Fields, mirroredLine } from "../fields.js";
import { partsOf, threadIdOf } from "./parts.js";
import { type ByteSpan, readBlocks, readLinesAt, recordOf, yieldIfBusy } from "./read-lines.js";
import { TranscriptThread } from "./thread.js";

interface Progress {
  offset: number;
  /** The bytes before the offset: if they change, the file was rewritten and not just added to. */
  tail: string;
  cutOff: boolean;
}

const TAIL_BYTES = 64;

/** A session's conversations, by byte offset. Each update reads only what was added since the last. */
export class SessionIndex {
  readonly threads = new Map<string, TranscriptThread>();
  /** From the latest line of the main thread that has them; `cwd` is from the first. */
  readonly about = { cwd: "", branch: "", version: "" };
  readonly #progress = new Map<string, Progress>();
  readonly #seen = new Set<string>();
  /** The inline sidechain that each line belongs to. */
  readonly #chains = new Map<string, string>();
  #sources = new Set<string>();
  #malformed = 0;
  #unknown = 0;
  #unreadable: string[] = [];

  get skipped() {
    const cutOff = [...this.#progress.values()].filter((file) => file.cutOff).length;
    return { malformed: this.#malformed, cutOff, unknown: this.#unknown, unreadable: this.#unreadable };
  }

  /** Whether an update would be wrong, because what has been read has since changed. */
  isStale(paths: readonly string[]): boolean {
    const mirrored = (path: string) => !this.#progress.has(path) && this.threads.has(threadIdOf(path));
    try {
      return (
        paths.some(mirrored) ||
        [...this.#progress].some(([path, { offset, tail }]) => offset > 0 && tailAt(path, offset) !== tail)
      );
    } catch {
      return true;
    }
  }

  async update(paths: readonly string[]): Promise<void> {
    this.#sources = new Set(paths.map(threadIdOf));
    this.#unreadable = [];
    // The main thread goes first, since a side question's file repeats its lines and only the first copy is kept.
    const isMain = (path: string) => Number(threadIdOf(path) === MAIN);
    for (const path of paths.toSorted((a, b) => isMain(b) - isMain(a))) {
      try {
        await this.#read(path);
      } catch (error) {
        this.#unreadable.push(`${path}: ${messageOf(error)}`);
      }
    }
  }

  async #read(path: string): Promise<void> {
    const progress = this.#progress.get(path) ?? { offset: 0, tail: "", cutOff: false };
    this.#progress.set(path, progress);
    if (statSync(path).size === progress.offset) return;
    const source = threadIdOf(path);
    for (const { bytes, offset } of readBlocks(path, progress.offset)) {
      for (const { line, start, ended } of readLinesAt(bytes)) {
        const record = recordOf(line);
        const broken = !record && line.toString().trim() !== "";
        // It may still be being written, so the next update reads it again.
        progress.cutOff = broken && !ended;
        if (progress.cutOff) break;
        progress.offset = offset + start + line.length + Number(ended);
        if (record) this.#add(record, path, source, { offset: offset + start, length: line.length });
        if (broken) this.#malformed++;
      }
      await yieldIfBusy();
    }
    progress.tail = tailAt(path, progress.offset);
  }

  #add(outer: Fields, path: string, source: string, span: ByteSpan): void {
    const mirror = mirroredLine(outer);
    if (mirror && this.#sources.has(mirror.agent)) return;
    const record = mirror?.record ?? outer;
    const parts = partsOf(record);
    if (!parts) this.#unknown++;
    const uuid = asText(record.uuid);
    if (!parts || this.#seen.has(uuid)) return;
    if (uuid) this.#seen.add(uuid);
    const id = mirror?.agent ?? (source === MAIN && record.isSidechain ? this.#chainOf(record) : source);
    if (id === MAIN) this.#describe(record);
    if (parts.length === 0 && record.type !== "assistant") return;
    // A thread's offsets all refer to one file, so the same thread found in a second file is indexed under another
    // name.
    const name =
      (this.threads.get(id)?.path ?? path) === path
        ? id
        : `${id}-${[...this.#progress.keys()].indexOf(path)}`;
    const thread = this.threads.get(name) ?? new TranscriptThread(name, path);
    this.threads.set(name, thread);
    thread.add(record, parts, span);
  }

  #chainOf(record: Fields): string {
    const uuid = asText(record.uuid);
    const chain =
      asText(record.agentId) || (this.#chains.get(asText(record.parentUuid)) ?? `side-${uuid.slice(-12)}`);
    this.#chains.set(uuid, chain);
    return chain;
  }

  #describe({ cwd, gitBranch, version }: Fields): void {
    const { about } = this;
    about.cwd ||= asText(cwd);
    about.branch = asText(gitBranch) || about.branch;
    about.version = asText(version) || about.version;
  }
}

function tailAt(path: string, offset: number): string {
  const length = Math.min(offset, TAIL_BYTES);
  return readSpan(path, { offset: offset - length, length }).toString("latin1");
}
