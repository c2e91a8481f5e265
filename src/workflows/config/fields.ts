import generated from "../../../schemas/config.schema.json" with { type: "json" };
import { CstError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";

/** A node of the config's JSON Schema, which completion can read without loading zod. */
export interface SettingSchema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, SettingSchema>;
  /** In a map such as `roles`, the shape of each entry. */
  additionalProperties?: SettingSchema | boolean;
}

export interface Setting {
  key: string;
  path: string[];
  field: SettingSchema;
}

const { $schema, version, ...properties } = generated.properties;
const TOP: SettingSchema = { properties };

/** Every setting that has a fixed name. A map counts as one. */
export function settingFields(field = TOP, path: string[] = []): Setting[] {
  if (!field.properties) return [{ key: path.join("."), path, field }];
  return Object.entries(field.properties).flatMap(([name, child]) => settingFields(child, [...path, name]));
}

/** The setting, or the group of them, that a dotted key names. */
export function findSetting(key: string): Setting {
  const setting = lookUp(key.split("."), TOP, []);
  if (setting) return setting;
  const keys = settingFields().map((each) => each.key);
  const nested = keys.find((each) => each.endsWith(`.${key}`));
  const map = settingFields().find(
    (each) => key.startsWith(`${each.key}.`) && entryOf(each.field)?.properties,
  );
  const inMap = Object.keys((map && entryOf(map.field)?.properties) ?? {});
  throw new CstError(
    "setting-unknown",
    `There is no setting "${key}".`,
    map
      ? `Each entry has these: ${inMap.map((name) => `${map.key}.NAME.${name}`).join(", ")}`
      : `${didYouMean(nested ?? key, keys)}List them: cst config list`,
  );
}

/** The values to offer for a setting. */
export function choicesOf(key: string): string[] {
  const field = lookUp(key.split("."), TOP, [])?.field;
  return field?.enum ?? (field?.type === "boolean" ? ["true", "false"] : []);
}

export function entryOf({ additionalProperties }: SettingSchema): SettingSchema | undefined {
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

function lookUp(parts: string[], field: SettingSchema, path: string[]): Setting | undefined {
  const [name, ...rest] = parts;
  if (name === undefined) return { key: path.join("."), path, field };
  if (name === "" || name === "__proto__") return undefined;
  const child =
    field.properties && Object.hasOwn(field.properties, name) ? field.properties[name] : undefined;
  if (child) return lookUp(rest, child, [...path, name]);
  const entry = entryOf(field);
  if (!entry) return undefined;
  // A dot before a digit is part of the entry's name, as in a model's version.
  const [next, ...others] = rest;
  if (next && /^\d/.test(next)) return lookUp([`${name}.${next}`, ...others], field, path);
  return lookUp(rest, entry, [...path, name]);
}
