import { readFileSync, statSync } from "node:fs";
import { CstError, hasCode, messageOf } from "../text/errors.js";

export const MB = 1024 * 1024;

/** A person's text, with any BOM dropped and line ends as `\n`. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new CstError("not-utf8", `${name} is not UTF-8 text.`, "Save it as UTF-8 and try again.");
  }
}

export function tooLarge(name: string, maxBytes: number): CstError {
  return new CstError(
    "too-large",
    `${name} is larger than the limit of ${maxBytes / MB} MB.`,
    "Shorten it and try again.",
  );
}

/** Reads a file that a person edits. Undefined when it does not exist. */
export function readText(path: string, maxBytes = MB): string | undefined {
  try {
    if (statSync(path).size > maxBytes) throw tooLarge(path, maxBytes);
    return decodeText(readFileSync(path), path);
  } catch (error) {
    if (error instanceof CstError) throw error;
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw new CstError(
      "unreadable",
      `Cannot read ${path}: ${messageOf(error)}`,
      "Check that it is a file you may read.",
    );
  }
}
