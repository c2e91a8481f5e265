import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml, stringify as stringifyToml, TomlError } from "smol-toml";
import { readJson } from "../../../ecosystems/node/package-json.js";
import { fromAll } from "../../../ecosystems/registry.js";
import { isRecord, valueAt } from "../../../text/json.js";
import { words } from "../../../text/patterns.js";
import { splice } from "../../../text/splice.js";

/** Gives `work` with everything that configures the checks as it is in `base`. */
type Restore = (work: string, base: string) => string;
type Table = Record<string, unknown>;

const MANIFESTS = fromAll(({ manifests }) => manifests);

/** For a file that holds both dependencies and check settings, how to put the settings back. */
export function manifestRestorer(path: string): Restore | undefined {
  const manifest = MANIFESTS.find(({ name }) => name.test(posix.basename(path)));
  if (!manifest) return undefined;
  if ("checkSpans" in manifest)
    return (work, base) => splice(work, base, manifest.checkSpans, manifest.closing);
  if ("dependencySpans" in manifest)
    return (work, base) => splice(base, work, manifest.dependencySpans, manifest.closing);
  if (manifest.format === "toml")
    return byKey(manifest.checkKeys, parseToml, (table) => stringifyToml(table));
  return byKey(
    manifest.checkKeys,
    readJson,
    (table, like) => `${JSON.stringify(table, null, /^[ \t]+/m.exec(like)?.[0])}\n`,
  );
}

function byKey(
  keys: string,
  parse: (text: string) => Table,
  stringify: (table: Table, like: string) => string,
): Restore {
  return (work, base) => {
    try {
      const [table, original] = [parse(work), parse(base)];
      const differing = words(keys)
        .map((key) => key.split("."))
        .filter((path) => !isDeepStrictEqual(valueAt(table, path), valueAt(original, path)));
      for (const path of differing) setAt(table, path, valueAt(original, path));
      if (differing.length === 0) return work;
      // A formatter may be among the checks, so the file keeps its looks where it can.
      return isDeepStrictEqual(table, original) ? base : stringify(table, work);
    } catch (error) {
      if (error instanceof TomlError) return base;
      throw error;
    }
  };
}

function setAt(table: Table, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    const inner = isRecord(table[key]) ? table[key] : {};
    table[key] = inner;
    setAt(inner, rest, value);
  } else if (value === undefined) delete table[key];
  else table[key] = value;
}
