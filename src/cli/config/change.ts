import { asExpected, CstError } from "../../text/errors.js";
import { findSetting, type Setting } from "../../workflows/config/fields.js";
import { configRoot, openSettings } from "../../workflows/config/read.js";
import { changeSetting, settingToUnset } from "../../workflows/config/write.js";
import type { Context } from "../context.js";
import { valueText } from "../style.js";

interface Flags {
  user?: boolean;
  add?: boolean;
  remove?: boolean;
}

export function unset(context: Context, key: string, flags: Flags) {
  return set(context, key, undefined, flags);
}

export async function set(context: Context, key: string, words: string[] | undefined, flags: Flags) {
  const { user, add, remove } = flags;
  const list = add ? "add" : remove ? "remove" : undefined;
  const root = await configRoot(context.cwd);
  const setting = words ? findSetting(key) : settingToUnset(user ? undefined : root, key);
  if (root === undefined && !user) {
    throw new CstError(
      "no-repository",
      `${context.cwd} is not inside a git checkout.`,
      "Change to your project's folder, or add --user for all your projects.",
    );
  }
  const { file, value } = await changeSetting({ root: user ? undefined : root, setting, words, list });
  context.result({ key, value: value ?? null, file }, () =>
    value === undefined ? `${key} is not set in ${file}` : `${key} is ${valueText(value)} in ${file}`,
  );
  noteOtherSource(context, root, setting, file);
}

function noteOtherSource(context: Context, root: string | undefined, setting: Setting, file: string): void {
  try {
    const { value, files } = openSettings(root).read(setting);
    if (files.length > 0 && !files.includes(file))
      context.note(`Here it is still ${valueText(value)}, from ${files.join(" and ")}`);
  } catch (error) {
    // The setting was saved. A mistake in the other config file is only worth a warning here.
    context.warn(asExpected(error).message);
  }
}
