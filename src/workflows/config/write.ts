import { parseConfigText } from "../../platform/config/document.js";
import { setConfigValue } from "../../platform/config/edit.js";
import { configFile } from "../../platform/config/files.js";
import { loadConfig } from "../../platform/config/load.js";
import { configSchema, JOINED_LISTS, USER_ONLY } from "../../platform/config/schema.js";
import { withLock } from "../../platform/lock.js";
import { userPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { CstError, usageError } from "../../text/errors.js";
import { parseJson, valueAt } from "../../text/json.js";
import { schemaProblem } from "../../text/schema-problem.js";
import { findSetting, type Setting } from "./fields.js";

export interface SettingChange {
  /** The repository whose config changes; undefined for the user's. */
  root: string | undefined;
  setting: Setting;
  /** As typed. Undefined takes the setting out of the file. */
  words: string[] | undefined;
  list?: "add" | "remove";
}

/** Changes one setting, and gives the file and what it now holds for it. */
export function changeSetting(change: SettingChange): Promise<{ file: string; value: unknown }> {
  const { root, setting, words, list } = change;
  if (USER_ONLY.includes(setting.key) && root !== undefined && words)
    throw usageError(`${setting.key} counts only in your own config.`, "Add --user.");
  if (list && setting.field.type !== "array")
    throw usageError(`${setting.key} is not a list.`, `Leave out --${list}.`);
  const file = configFile(root);
  return withLock(userPath("cache", "config.lock"), async () => {
    const typed = words && parseValue(setting, words);
    const own = parseConfigText(readText(file) ?? "", file);
    const value = list && Array.isArray(typed) ? await editedList(change, own, typed) : typed;
    if (value !== undefined) refuseInvalid(setting, own, value);
    if (value !== undefined || valueAt(own, setting.path) !== undefined)
      setConfigValue(file, setting.path, value);
    return { file, value };
  });
}

/** A setting, or a misspelt field that the file holds: taking that out is how the file is repaired. */
export function settingToUnset(root: string | undefined, key: string): Setting {
  try {
    return findSetting(key);
  } catch (error) {
    const [file, path] = [configFile(root), key.split(".")];
    if (valueAt(parseConfigText(readText(file) ?? "", file), path) === undefined) throw error;
    return { key, path, field: {} };
  }
}

/** The setting's type decides how words are read, so `"5"` stays text where text is wanted. */
function parseValue({ key, field }: Setting, words: string[]): unknown {
  const [word = ""] = words;
  if (field.type === "array") {
    const whole = words.length === 1 ? parseJson(word) : undefined;
    if (Array.isArray(whole)) return whole;
    if (words.length > 1 || !/^\[\s*["'{]/.test(word)) return words;
    throw usageError(`${word} is not a JSON list.`, "Give each item as an argument of its own.");
  }
  if (words.length > 1)
    throw usageError(`${key} takes one value.`, "Put quotes around a value that has spaces.");
  if (field.type === "string") return word;
  if (field.type === "boolean") return parseJson(word.toLowerCase()) ?? word;
  return parseJson(word) ?? (word.trim() && Number.isFinite(Number(word)) ? Number(word) : word);
}

async function editedList(change: SettingChange, own: unknown, items: unknown[]): Promise<unknown[]> {
  const { setting, list } = change;
  const held = valueAt(own, setting.path) ?? (await inherited(change));
  const before: unknown[] = Array.isArray(held) ? held : [];
  const has = (all: unknown[], item: unknown) =>
    all.some((each) => JSON.stringify(each) === JSON.stringify(item));
  if (list === "add") return [...before, ...new Set(items.filter((item) => !has(before, item)))];
  const absent = items.find((item) => !has(before, item));
  if (absent === undefined) return before.filter((item) => !has(items, item));
  throw usageError(
    `${setting.key} has no item ${JSON.stringify(absent)} in ${configFile(change.root)}.`,
    `See what it holds: cst config get ${setting.key}`,
  );
}

/** A new list replaces the one in force, so it starts as a copy: adding a check must not drop the tests. */
async function inherited({ root, setting }: SettingChange): Promise<unknown> {
  if (JOINED_LISTS.includes(setting.key)) return [];
  const below = valueAt(loadConfig(undefined), setting.path);
  if (below !== undefined || setting.key !== "checks") return below;
  if (root !== undefined) return (await import("../../ecosystems/detect.js")).detectChecks(root);
  throw usageError(
    "Checks in your own config would replace the detected tests of every project.",
    "Leave out --user; or, to do just that, set the whole list without --add.",
  );
}

/** Validates the new value before it is written, so that the error names what was typed and not the file. */
function refuseInvalid({ key, path, field }: Setting, own: unknown, value: unknown): void {
  const siblings = valueAt(own, path.slice(0, -1));
  const trial = path.reduceRight<unknown>(
    (inner, name, depth) => ({ ...(depth === path.length - 1 && Object(siblings)), [name]: inner }),
    value,
  );
  const { error } = configSchema.safeParse(trial);
  const problem = error && schemaProblem(configSchema, error);
  const group = path.slice(0, -1).join(".");
  const lacksSibling = problem?.path.length === path.length && problem.path.at(-1) !== path.at(-1);
  if (siblings === undefined && lacksSibling)
    throw new CstError(
      "setting-invalid",
      `${group} needs "${String(problem.path.at(-1))}" too. Nothing was changed.`,
      `Set it whole, as JSON: cst config set ${group} '{...}'`,
    );
  if (!problem || !path.every((name, depth) => name === (problem.path[depth] ?? name))) return;
  throw new CstError(
    "setting-invalid",
    `${key} cannot be ${JSON.stringify(value)}: ${problem.message.replace(`"${key}": `, "")}`,
    `${field.description ? `${field.description}. ` : ""}Nothing was changed.`,
  );
}
