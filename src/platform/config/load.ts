import { CstError } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";
import { schemaProblem } from "../../text/schema-problem.js";
import { readText } from "../read-text.js";
import { lineOf, parseConfigText } from "./document.js";
import { configFiles } from "./files.js";
import { type Config, configSchema, JOINED_LISTS } from "./schema.js";

/** The settings in force. Each field comes from the repository, else the user, else its default. */
export function loadConfig(root: string | undefined): Config {
  const files = configFiles(root).map(readConfigFile);
  return configSchema.parse(files.reduce((lower, upper) => overlay(lower, upper, []), {}));
}

/** A valid file's own values, without defaults. */
export function readConfigFile(path: string): unknown {
  return checkConfig(readText(path) ?? "", path);
}

/** The values in a config file's text, if they are valid config. */
export function checkConfig(text: string, path: string): unknown {
  const value = parseConfigText(text, path);
  const parsed = configSchema.safeParse(value);
  if (parsed.success) return value;
  const problem = schemaProblem(configSchema, parsed.error);
  throw new CstError(
    "config-invalid",
    `${path}: ${problem.message} (line ${lineOf(text, problem.path)})`,
    "Fix that field and try again; docs/configuration.md lists them all.",
  );
}

function overlay(lower: unknown, upper: unknown, path: string[]): unknown {
  if (Array.isArray(lower) && Array.isArray(upper) && JOINED_LISTS.includes(path.join(".")))
    return joinLists(lower, upper);
  if (!isRecord(lower) || !isRecord(upper)) return upper;
  const merged = Object.entries(upper).map(([key, value]) => [
    key,
    overlay(lower[key], value, [...path, key]),
  ]);
  return { ...lower, ...Object.fromEntries(merged) };
}

/**
 * A `!pattern` lifts only what stands before it, so the list that has one goes first and cannot lift the other's.
 * Where both have one, the user's are dropped, which protects more and never less.
 */
function joinLists(users: unknown[], repositorys: unknown[]): unknown[] {
  const isException = (item: unknown) => String(item).startsWith("!");
  const joined =
    users.some(isException) && !repositorys.some(isException)
      ? [...users, ...repositorys]
      : [...repositorys, ...users.filter((item) => !isException(item))];
  // Of two equal patterns, the later is the one that counts.
  return [...new Set(joined.toReversed())].toReversed();
}
