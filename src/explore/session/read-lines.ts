import { closeSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { isRecord, parseJson } from "../../text/json.js";

/** Where a line lies in its file. */
export interface ByteSpan {
  offset: number;
  length: number;
}

const NEWLINE = 10;
/** Small enough that V8 collects a block's string cheaply, in its young generation. */
const BLOCK_BYTES = 96 * 1024;
/** A longer line is handed over in pieces, which then count as malformed. */
const LONGEST_LINE = 1024 * BLOCK_BYTES;
const BUSY_MS = 25;

/**
 * A file from `offset` on, in blocks of whole lines; only the last may lack its newline. The bytes are
 * overwritten by the next block.
 */
export function* readBlocks(path: string, offset = 0): Generator<{ bytes: Buffer; offset: number }> {
  const fd = openSync(path, "r");
  try {
    let buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    let held = 0;
    for (;;) {
      const read = readSync(fd, buffer, held, Math.min(buffer.length - held, BLOCK_BYTES), offset + held);
      const newline = buffer.subarray(held, held + read).lastIndexOf(NEWLINE);
      const filled = held + read;
      const end = newline >= 0 ? held + newline + 1 : read === 0 || filled === LONGEST_LINE ? filled : 0;
      if (end > 0) yield { bytes: buffer.subarray(0, end), offset };
      if (read === 0) return;
      offset += end;
      held = filled - end;
      if (end > 0) buffer.copyWithin(0, end, filled);
      if (held === buffer.length) buffer = Buffer.concat([buffer], held * 2);
    }
  } finally {
    closeSync(fd);
  }
}

/** The lines of a block, without their newlines. */
export function* readLinesAt(bytes: Buffer): Generator<{ line: Buffer; start: number; ended: boolean }> {
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline < 0 ? bytes.length : newline;
    yield { line: bytes.subarray(start, end), start, ended: newline >= 0 };
    start = end + 1;
  }
}

/** The object on a line; undefined for anything else. Trimming drops a BOM. */
export function recordOf(line: Buffer): Record<string, unknown> | undefined {
  const value = parseJson(line.toString().trimStart());
  return isRecord(value) ? value : undefined;
}

let restedAt = 0;

/** Awaited inside a long read, so that the server keeps answering. */
export async function yieldIfBusy(): Promise<void> {
  if (performance.now() - restedAt < BUSY_MS) return;
  await setImmediate();
  restedAt = performance.now();
}
