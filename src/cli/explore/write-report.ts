import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CstError, messageOf } from "../../text/errors.js";
import type { Context } from "../context.js";

/** Writes a report to `out`, or to stdout for `-`, and says where it went. */
export function writeReport(context: Context, out: string, content: string, facts: { redacted: boolean }) {
  if (out === "-") return context.result({ ...facts, content }, () => content);
  const path = resolve(context.cwd, out);
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Written in place, not atomically: `--out /dev/stdout` cannot be replaced by a rename.
    writeFileSync(path, content);
  } catch (error) {
    throw new CstError(
      "unwritable",
      `Cannot write ${path}: ${messageOf(error)}`,
      "Name another file with --out.",
    );
  }
  context.result({ ...facts, path, bytes: Buffer.byteLength(content) }, () => path);
  context.note(
    facts.redacted
      ? "Recognised secrets are redacted. Read it before you share it."
      : "Secrets are not redacted.",
  );
}
