import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { hasCode, messageOf } from "../../text/errors.js";
import { isRecord, parseJson } from "../../text/json.js";

/**
 * A sealed file is three lines of JSON: its version and checksum, its value, and its numbers as a Base64
 * string. The checksum proves that cst wrote every byte, which a schema cannot: a changed digit would pass
 * one and give a wrong total.
 */
export type Sealed<Value> =
  | { state: "sound"; value: Value; numbers: Float64Array }
  | { state: "absent" | "damaged" }
  | { state: "unusable"; reason: string };

export function readSealed<Value>(path: string, version: number): Sealed<Value> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return { state: "absent" };
    return { state: "unusable", reason: messageOf(error) };
  }
  const sealed = unseal<Value>(bytes, version);
  if (sealed.state !== "damaged") return sealed;
  // A backup may come back from git or an editor with other line ends. The checksum still has to hold.
  return unseal(Buffer.from(`${bytes.toString().replaceAll("\r", "").trim()}\n`), version);
}

function unseal<Value>(bytes: Buffer, version: number): Sealed<Value> {
  const body = bytes.subarray(bytes.indexOf("\n") + 1);
  const seal = parseJson(bytes.toString("utf8", 0, bytes.length - body.length));
  if (!isRecord(seal)) return { state: "damaged" };
  if (Number(seal.version) > version) return { state: "unusable", reason: "a newer cst wrote it" };
  if (seal.version !== version || seal.checksum !== checksum(body)) return { state: "damaged" };
  const split = body.indexOf("\n");
  const raw = Buffer.from(body.toString("latin1", split + 2, body.length - 2), "base64");
  return {
    state: "sound",
    value: JSON.parse(body.toString("utf8", 0, split)) as Value,
    numbers: new Float64Array(raw.buffer, raw.byteOffset, raw.length / Float64Array.BYTES_PER_ELEMENT),
  };
}

export async function writeSealed(
  path: string,
  version: number,
  value: unknown,
  numbers: Float64Array[] = [],
) {
  const { writeAtomic } = await import("../../platform/files.js");
  const raw = Buffer.concat(
    numbers.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  );
  const body = [
    Buffer.from(`${JSON.stringify(value)}\n"`),
    Buffer.from(raw.toString("base64"), "latin1"),
    Buffer.from('"\n'),
  ];
  const seal = Buffer.from(`${JSON.stringify({ version, checksum: checksum(...body) })}\n`);
  writeAtomic(path, Buffer.concat([seal, ...body]));
}

/** The name under which cst keeps what it knows of one Claude Code folder. */
export function nameOfRoot(root: string): string {
  return checksum(root).slice(0, 16);
}

function checksum(...parts: (Buffer | string)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");
}
