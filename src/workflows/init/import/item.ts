import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseConfigText } from "../../../platform/config/document.js";
import { setConfigValue } from "../../../platform/config/edit.js";
import { configFile } from "../../../platform/config/files.js";
import { readConfigFile } from "../../../platform/config/load.js";
import { writeAtomic } from "../../../platform/files.js";
import { MB, readText } from "../../../platform/read-text.js";
import { redactSecrets } from "../../../privacy/secrets/redact.js";
import { asExpected, CstError } from "../../../text/errors.js";
import { isRecord, valueAt } from "../../../text/json.js";
import { findSetting } from "../../config/fields.js";
import { changeSetting } from "../../config/write.js";

/** One thing that cst can import from the tools that came before it: claudart and claude-skill-tools. */
export interface ImportItem {
  kind: "setting" | "role" | "handoff" | "archived handoff" | "skill" | "note" | "private term";
  /** The file or folder that it is in. */
  from: string;
  /** What the user knows it by: one name, or one for each item of a list. */
  names: string[];
  /** Hashed, to recognise an item that an earlier import took. */
  content: unknown;
  /** Imports the item, replacing nothing. Gives a sentence if it could not go where it usually does. */
  apply(): string | undefined | Promise<string | undefined>;
}

export interface FoundImports {
  items: ImportItem[];
  /** What was found but stays behind, each with the reason. */
  left: string[];
  /** Files that could not be read. */
  problems: string[];
}

/** Adds what `read` finds. A damaged file is named, and hides no other. */
export function tryCollect(found: FoundImports, read: () => ImportItem[]): void {
  try {
    for (const item of read()) found.items.push(item);
  } catch (error) {
    found.problems.push(asExpected(error).message);
  }
}

export const MOST_BYTES = 16 * MB;

/** Empty when the file does not exist. */
export function readObject(path: string): Record<string, unknown> {
  const value = parseConfigText(readText(path, MOST_BYTES) ?? "", path);
  if (isRecord(value)) return value;
  throw new CstError("import-invalid", `${path} does not hold a JSON object.`, "Repair it and try again.");
}

export function fileItem(kind: "role" | "note", from: string, root: string, name: string, text: string) {
  const target = join(root, ".cst", kind === "role" ? "prompts" : "knowledge", name);
  const apply = () => {
    const present = readText(target);
    // Redacted, since the copy will be committed and its original never was.
    const safe = redactSecrets(text);
    if (present === undefined) writeAtomic(target, safe);
    if (present === undefined || present === safe || present === text) return undefined;
    return `${relative(root, target)} differs from the one in ${from}, and was kept.`;
  };
  return { kind, from, names: [name], content: text, apply };
}

/** `root` is undefined for the user's own config. */
export function settingItem(from: string, root: string | undefined, key: string, value: unknown): ImportItem {
  const file = configFile(root);
  const apply = () => {
    const present = valueAt(readConfigFile(file), [key]);
    if (present === undefined) setConfigValue(file, [key], value);
    if (present === undefined || isDeepStrictEqual(present, value)) return undefined;
    return `${key} in ${file} differs from the one in ${from}, and was kept.`;
  };
  return { kind: "setting", from, names: [key], content: value, apply };
}

/** Adds to a list in the repository's config. */
export function listItem(from: string, root: string, key: string, items: string[]): ImportItem {
  const apply = async () =>
    void (await changeSetting({
      root,
      setting: findSetting(key),
      words: [JSON.stringify(items)],
      list: "add",
    }));
  return { kind: "setting", from, names: [key], content: items, apply };
}
