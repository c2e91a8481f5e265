import { CstError } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";
import { schemaProblem } from "../../text/schema-problem.js";
import { readText } from "../read-text.js";
import { lineOf, parseConfigText } from "./document.js";
import { configFiles } from "./files.js";
import { type Config, configSchema } from "./schema.js";

/** The settings in force. Each field comes from the repository, else the user, else its default. */
export function loadConfig(root: string | undefined): Config {
  return configSchema.parse(configFiles(root).map(readConfigFile).reduce(overlay, {}));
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

function overlay(lower: unknown, upper: unknown): unknown {
  if (!isRecord(lower) || !isRecord(upper)) return upper;
  const merged = Object.entries(upper).map(([key, value]) => [key, overlay(lower[key], value)]);
  return { ...lower, ...Object.fromEntries(merged) };
}
