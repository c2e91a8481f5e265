import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type * as z from "zod";
import { CstError, hasCode } from "../text/errors.js";
import { parseJson } from "../text/json.js";
import { unusedPath, writeAtomic, writeScratch } from "./files.js";
import { warn } from "./warn.js";

/**
 * Reads one of cst's own JSON files; undefined when it does not exist. A damaged one is set aside under a
 * new name, and its spare copy, if it has one, takes its place. One that a newer cst wrote stays.
 */
export function readState<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): z.infer<Schema> | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
  const value = parseJson(bytes.toString());
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join(".");
  if (field === "version" && Number(Object(value).version) > 1)
    throw new CstError("state-damaged", `${path} was written by a newer cst.`, "Upgrade cst to use it.");

  const aside = unusedPath(`${path}.damaged`);
  const damaged = `${path} is damaged${field ? ` (${field}: ${issue?.message})` : ""} and was set aside as ${aside}.`;
  const copy = existsSync(sparePath(path)) ? readFileSync(sparePath(path), "utf8") : "";
  const spare = schema.safeParse(parseJson(copy));
  if (!spare.success) {
    renameSync(path, aside);
    throw new CstError(
      "state-damaged",
      damaged,
      "No branch or worktree was touched. Repair the file and give it its old name to use it again.",
    );
  }
  // The damaged file is copied, not renamed: after a crash here, a missing file would read as "no such run".
  writeFileSync(aside, bytes);
  writeAtomic(path, copy);
  warn(`${damaged} Its spare copy has taken its place.`);
  return spare.data;
}

/** `spare` also writes a backup copy, for a file without which work could not go on. */
export function writeState<State extends { version: number }>(
  path: string,
  value: State,
  { spare = false } = {},
): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  // The spare goes first, so that it is never the older of the two.
  if (spare) writeScratch(sparePath(path), text);
  writeAtomic(path, text);
}

export function sparePath(path: string): string {
  return `${path}.spare`;
}
