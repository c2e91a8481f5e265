import { createHash } from "node:crypto";

/** The first `length` hexadecimal digits of a text's SHA-256. Stored names depend on it. */
export function digest(text: string, length = 64): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}

export function digestOf(value: unknown): string {
  return digest(JSON.stringify(value));
}
