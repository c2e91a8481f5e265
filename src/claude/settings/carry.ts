import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord, parseJson } from "../../text/json.js";
import { envOf } from "../proxy/settings-env.js";
import { type Checkout, settingsFiles, settingsText, userFolder } from "./files.js";
import { NEUTRAL_ENV } from "./lock.js";
import { mergeSettings, notOverridden } from "./merge.js";
import { FILE_SOURCES, type FileSource, type Settings, type SettingsReport } from "./report.js";
import { describeWidening, splitWidening } from "./widening.js";

/** How a session gets the user's settings without what would widen its confinement. */
export interface Carried {
  /** The sources that Claude Code may load by itself. */
  sources: FileSource[];
  /** For each file that would widen, a sentence that names the settings. */
  leftOut: string[];
  /** What is harmless in the other sources, to go beneath cst's own `--settings`. */
  settings: Settings;
  /** Their variables, which often hold a login, and so go to the process and not into a file. */
  env: Record<string, string>;
}

/**
 * Claude Code joins the lists of all its sources, so no setting can take back a path or a host that another gives.
 * A source that widens is therefore not loaded, and cst passes on the rest of it. Nor is a file in the agent's
 * `tree` that differs from the checkout's: its hooks would run outside the sandbox.
 */
export function carrySettings(survey: SettingsReport, checkout: Checkout, tree: string): Carried {
  const carried: Carried = { sources: [], leftOut: [], settings: {}, env: {} };
  const usersFiles = settingsFiles(checkout);
  const treesFiles = settingsFiles({ ...checkout, root: tree });
  for (const source of FILE_SOURCES) {
    const { widening, rest } = splitWidening(survey.sources[source] ?? {}, source);
    const [users, trees] = [contentOf(usersFiles[source]), contentOf(treesFiles[source])];
    if (widening.length === 0 && isDeepStrictEqual(users?.value, trees?.value)) {
      carried.sources.push(source);
      carried.settings = notOverridden(carried.settings, rest);
      continue;
    }
    if (widening.length > 0)
      carried.leftOut.push(
        `Agents do not get ${widening.map(describeWidening).join(", ")} from ${users?.file}.`,
      );
    // The default agent is defined in the source's own folder, which is not loaded either.
    const { agent, ...settings } = rest;
    // The scripts of hooks that were never committed are not in the tree, and a missing one can block every tool.
    if (source === "project" && !trees) delete settings.hooks;
    carried.settings = mergeSettings(
      carried.settings,
      anchored(settings, source === "user" ? userFolder() : tree),
    );
  }
  // Behind cst's proxy, Claude Code does not apply the settings that an organization serves.
  carried.settings = mergeSettings(carried.settings, anchored(denialsIn(survey.sources.managed ?? {}), tree));
  // A file's variable beats the process's, so one that a loaded source sets too must stay in `--settings`.
  const loaded = carried.sources.flatMap((source) => Object.keys(envOf(survey.sources[source])));
  const variables = Object.entries(envOf(carried.settings)).filter(([name]) => !(name in NEUTRAL_ENV));
  carried.settings.env = Object.fromEntries(variables.filter(([name]) => loaded.includes(name)));
  carried.env = Object.fromEntries(variables.filter(([name]) => !loaded.includes(name)));
  return carried;
}

/** Only the lists that refuse a tool, a path or a host. */
function denialsIn(settings: Settings): Settings {
  const denials = Object.entries(settings).flatMap(([key, value]) => {
    if (/^(permissions|sandbox|filesystem|network)$/.test(key) && isRecord(value))
      return [[key, denialsIn(value)]];
    return /^(deny(Read|Write)?|deniedDomains|ask)$/.test(key) ? [[key, value]] : [];
  });
  return Object.fromEntries(denials);
}

/** The last of a source's files that exists. */
function contentOf(files: string[]): { file: string; value: unknown } | undefined {
  const file = files.findLast((each) => settingsText(each) !== undefined);
  if (file === undefined) return undefined;
  const text = settingsText(file) ?? "";
  return { file, value: parseJson(text) ?? text };
}

/** The same settings for a file in another place: paths that start at the source's `root` become absolute. */
function anchored(settings: Settings, root: string): Settings {
  const inRule = (rule: string) =>
    rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${escapeGlob(root)}/`);
  const inPath = (path: string) => (/^[/~]/.test(path) ? path : resolve(root, path));
  const visit = (value: unknown, at: string): unknown => {
    if (Array.isArray(value)) return value.map((each) => visit(each, at));
    if (isRecord(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, visit(each, `${at}.${key}`)]),
      );
    if (typeof value !== "string") return value;
    if (at.startsWith(".permissions.")) return inRule(value);
    return /^\.sandbox\.(filesystem\.\w+(\.path)?|credentials\.files\.path)$/.test(at)
      ? inPath(value)
      : value;
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, visit(value, `.${key}`)]));
}

/** A path for a permission rule, whose glob characters stay literal. */
export function escapeGlob(path: string): string {
  return path.replace(/[[\]*?\\]/g, "\\$&");
}
