import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseConfigText } from "../../../platform/config/document.js";
import { setConfigValue } from "../../../platform/config/edit.js";
import { configFile } from "../../../platform/config/files.js";
import { readConfigFile } from "../../../platform/config/load.js";
import { writeAtomic } from "../../../platform/files.js";
import { MB, readText } from "../../../platform/read-text.js";
import { redactSecrets } from "../../../privacy/secrets/redact.js";
import { CstError } from "../../../text/errors.js";
import { isRecord, valueAt } from "../../../text/json.js";
import { findSetting } from "../../config/fields.js";
import { changeSetting } from "../../config/write.js";

/** One thing that a predecessor left and cst can use. */
export interface Piece {
  kind: "setting" | "role" | "handoff" | "archived handoff" | "skill" | "note" | "private term";
  /** The file or folder that it is in. */
  from: string;
  /** What the user knows it by: one name, or one for each item of a list. */
  names: string[];
  /** Tells it from what an earlier import took. */
  content: unknown;
  /** Never replaces anything. Gives a sentence if the piece could not go where it usually does. */
  apply(): string | undefined | Promise<string | undefined>;
}

export interface Harvest {
  pieces: Piece[];
  /** What was found but stays behind, each with the reason. */
  left: string[];
  /** Files that could not be read. */
  problems: string[];
}

/** Adds what `read` finds. A damaged file is named, and hides no other. */
export function gather(harvest: Harvest, read: () => Piece[]): void {
  try {
    for (const piece of read()) harvest.pieces.push(piece);
  } catch (error) {
    if (!(error instanceof CstError)) throw error;
    harvest.problems.push(error.message);
  }
}

export const MOST_BYTES = 16 * MB;

/** Empty when the file does not exist. */
export function readObject(path: string): Record<string, unknown> {
  const value = parseConfigText(readText(path, MOST_BYTES) ?? "", path);
  if (isRecord(value)) return value;
  throw new CstError("import-invalid", `${path} does not hold a JSON object.`, "Repair it and try again.");
}

export function filePiece(
  kind: Piece["kind"],
  from: string,
  root: string,
  name: string,
  text: string,
): Piece {
  const target = join(root, ".cst", kind === "role" ? "prompts" : "knowledge", name);
  return {
    kind,
    from,
    names: [name],
    content: text,
    apply() {
      const present = readText(target);
      // The file will be committed, and its original was never meant to be.
      const safe = redactSecrets(text);
      if (present === undefined) writeAtomic(target, safe);
      return present === undefined || present === safe || present === text
        ? undefined
        : `${relative(root, target)} differs from the one in ${from}, and was kept.`;
    },
  };
}

/** `root` is undefined for the user's own config. */
export function settingPiece(from: string, root: string | undefined, key: string, value: unknown): Piece {
  const file = configFile(root);
  return {
    kind: "setting",
    from,
    names: [key],
    content: value,
    apply() {
      const present = valueAt(readConfigFile(file), [key]);
      if (present === undefined) setConfigValue(file, [key], value);
      return present === undefined || isDeepStrictEqual(present, value)
        ? undefined
        : `${key} in ${file} differs from the one in ${from}, and was kept.`;
    },
  };
}

/** Adds to a list in the repository's config. */
export function listPiece(from: string, root: string, key: string, items: string[]): Piece {
  return {
    kind: "setting",
    from,
    names: [key],
    content: items,
    async apply() {
      await changeSetting({ root, setting: findSetting(key), words: [JSON.stringify(items)], list: "add" });
      return undefined;
    },
  };
}
