import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { recognise } from "./shapes.js";
import { type FileTally, Tally } from "./tally.js";

export interface ReadLimits {
  chunkBytes: number;
  /** A longer line is skipped as malformed. */
  lineBytes: number;
}

const LIMITS: ReadLimits = { chunkBytes: 1024 * 1024, lineBytes: 256 * 1024 * 1024 };
/** Small enough to be scanned while it is still in the processor's cache. */
const READ_BYTES = 256 * 1024;
const DIGEST_BYTES = 1024;

const NEWLINE = 10;
const RETURN = 13;

let shared = Buffer.alloc(0);

/** Reads a transcript, going on from `earlier` if the file still begins as it did then. */
export function readTranscript(path: string, earlier?: FileTally, limits = LIMITS) {
  const fd = openSync(path, "r");
  try {
    const resumed = earlier?.hasSideCalls === false && earlier.digest === digestOf(fd, earlier.offset);
    const tally = new Tally(resumed ? earlier : undefined);
    readLines(fd, tally, limits);
    tally.reading.digest = digestOf(fd, tally.reading.offset);
    return { reading: tally.finish(), resumed };
  } finally {
    closeSync(fd);
  }
}

function readLines(fd: number, tally: Tally, { chunkBytes, lineBytes }: ReadLimits): void {
  const { reading } = tally;
  if (shared.length !== chunkBytes) shared = Buffer.allocUnsafeSlow(chunkBytes);
  let buffer = shared;
  let position = reading.offset;
  let held = 0;
  let overlong = false;
  for (;;) {
    if (held >= lineBytes) [held, overlong] = [0, true];
    if (held === buffer.length) buffer = Buffer.concat([buffer], Math.min(held * 4, lineBytes));
    const count = readSync(fd, buffer, held, Math.min(READ_BYTES, buffer.length - held), position);
    if (count === 0) break;
    position += count;
    const last = buffer.subarray(held, held + count).lastIndexOf(NEWLINE);
    const end = held + last + 1;
    held += count;
    if (last < 0) continue;
    if (overlong) reading.malformed++;
    addLines(tally, buffer, overlong ? buffer.indexOf(NEWLINE) + 1 : 0, end);
    overlong = false;
    held = buffer.copy(buffer, 0, end, held);
    reading.offset = position - held;
  }
  // A last line that is not JSON yet may still be being written, so the next reading starts with it.
  reading.cutOff = overlong || !tally.addLine(buffer.toString("utf8", 0, held));
  if (!reading.cutOff) reading.offset = position;
}

function addLines(tally: Tally, buffer: Buffer, first: number, end: number): void {
  for (let start = first, stop = 0; start < end; start = stop + 1) {
    stop = buffer.indexOf(NEWLINE, start);
    const found = tally.wantsEveryLine
      ? undefined
      : recognise(buffer, start, buffer[stop - 1] === RETURN ? stop - 1 : stop);
    if (found === "idle") continue;
    if (found) tally.add(found);
    else if (!tally.addLine(buffer.toString("utf8", start, stop))) tally.reading.malformed++;
  }
}

function digestOf(fd: number, offset: number): string {
  const hash = createHash("sha1");
  const length = Math.min(offset, DIGEST_BYTES);
  const bytes = Buffer.allocUnsafe(length);
  for (const position of [0, offset - length]) {
    hash.update(bytes.subarray(0, readSync(fd, bytes, 0, length, position)));
  }
  return hash.digest("base64url").slice(0, 12);
}
