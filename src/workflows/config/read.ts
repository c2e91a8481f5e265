import { configFile } from "../../platform/config/files.js";
import { loadConfig, readConfigFile } from "../../platform/config/load.js";
import { JOINED_LISTS, USER_ONLY } from "../../platform/config/schema.js";
import { findRoot } from "../../platform/find-root.js";
import { openRepository } from "../../platform/repository.js";
import { userSide } from "../../sandbox/record.js";
import { isRecord, valueAt } from "../../text/json.js";
import { entryOf, type Setting, settingFields } from "./fields.js";

export interface SettingValue {
  key: string;
  /** Null when the setting has no value. */
  value: unknown;
  source: "repository" | "user" | "repository and user" | "default";
  files: string[];
  description: string;
}

/** Reads both config files once, and then tells the value in force for any setting and where it comes from. */
export function openSettings(root: string | undefined) {
  const scopes = root === undefined ? (["user"] as const) : (["repository", "user"] as const);
  const layers = scopes.map((scope) => {
    const file = configFile(scope === "user" ? undefined : root);
    return { scope, file, values: readConfigFile(file) };
  });
  const [config, usersConfig] = [loadConfig(root), loadConfig(undefined)];

  function read({ key, path, field }: Setting): SettingValue {
    const setters = layers.filter(
      ({ scope, values }) =>
        valueAt(values, path) !== undefined && (!USER_ONLY.includes(key) || scope === "user"),
    );
    const value =
      field.properties && valueAt(config, path)
        ? Object.fromEntries(
            children({ key, path, field }).map((each) => [each.path.at(-1), read(each).value]),
          )
        : valueAt(USER_ONLY.includes(key) ? usersConfig : config, path);
    const used = JOINED_LISTS.includes(key) || isRecord(value) ? setters : setters.slice(0, 1);
    return {
      key,
      value: value ?? null,
      source: used.length > 1 ? "repository and user" : (used[0]?.scope ?? "default"),
      files: used.map(({ file }) => file),
      description: field.description ?? "",
    };
  }

  /** The members of a group, or the entries that a map has now; only those with a value. */
  function children({ key, path, field }: Setting): Setting[] {
    return Object.keys(valueAt(config, path) ?? {}).flatMap((name) => {
      const child = field.properties?.[name] ?? entryOf(field);
      return child ? { key: `${key}.${name}`, path: [...path, name], field: child } : [];
    });
  }

  function leaves(setting: Setting): Setting[] {
    const below = children(setting);
    return below.length > 0 ? below.flatMap(leaves) : [setting];
  }

  return { read, list: () => settingFields().flatMap(leaves).map(read) };
}

/** The checkout whose config counts in `cwd`: from inside a sandbox, the user's own. Undefined outside git. */
export async function configRoot(cwd: string): Promise<string | undefined> {
  return findRoot(cwd) === undefined ? undefined : userSide(await openRepository(cwd)).root;
}
