import { createReadStream } from "node:fs";
import { decodeText, MB, tooLarge } from "../platform/read-text.js";
import { CstError, hasCode, messageOf } from "../text/errors.js";
import { withoutTerminalCodes } from "../text/text.js";

/** A file named on the command line. Read as a stream, so that `-` and `<(command)` work and an endless one is refused. */
export async function readInput(file: string, maxBytes: number): Promise<string> {
  const name = file === "-" ? "The text on stdin" : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      size += chunk.length;
      if (size > maxBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR"))
      throw new CstError("file-missing", `Cannot read ${file}: it does not exist.`, "Check the path.");
    throw new CstError("unreadable", `Cannot read ${file}: ${messageOf(error)}`, "Check the path.");
  }
  if (size > maxBytes) throw tooLarge(name, maxBytes);
  return decodeText(Buffer.concat(chunks), name);
}

export async function readTaskFile(file: string): Promise<string> {
  return withoutTerminalCodes(await readInput(file, 2 * MB));
}

/** Up to as much as the API takes in one request. */
export function readLargeInput(file: string): Promise<string> {
  return readInput(file, 32 * MB);
}
