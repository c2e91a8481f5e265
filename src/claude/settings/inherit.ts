import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord, parseJson } from "../../text/json.js";
import { pathRule } from "./confine.js";
import { type Checkout, claudeFolder, envOf, settingsFiles, settingsText } from "./files.js";
import { mergeSettings, NEUTRAL_ENV, notOverridden } from "./merge.js";
import { FILE_SOURCES, type FileSource, type Settings, type SettingsReport } from "./report.js";
import { describeWidening, splitWidening } from "./widening.js";

/** The user's own settings as a session gets them: without anything that would widen its confinement. */
export interface InheritedSettings {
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
 * Claude Code joins the lists from all its settings files, so cst cannot take back a path or a host that one of them
 * allows. Such a file is therefore not loaded, and cst passes on its harmless settings itself. The same goes for a
 * file that the agent has changed in its `tree`, whose hooks would run outside the sandbox, and for one
 * that cst must `adapt`.
 */
export function inheritSettings(
  report: SettingsReport,
  checkout: Checkout,
  tree: string,
  adapt = (settings: Settings) => settings,
): InheritedSettings {
  const inherited: InheritedSettings = { sources: [], leftOut: [], settings: {}, env: {} };
  const usersFiles = settingsFiles(checkout);
  const treesFiles = settingsFiles({ ...checkout, root: tree });
  for (const source of FILE_SOURCES) {
    const { widening, rest } = splitWidening(report.sources[source] ?? {}, source);
    const [users, trees] = [contentOf(usersFiles[source]), contentOf(treesFiles[source])];
    const adapted = adapt(rest);
    if (
      widening.length === 0 &&
      isDeepStrictEqual(adapted, rest) &&
      isDeepStrictEqual(users?.value, trees?.value)
    ) {
      inherited.sources.push(source);
      inherited.settings = notOverridden(inherited.settings, rest);
      continue;
    }
    if (widening.length > 0)
      inherited.leftOut.push(
        `Agents do not get ${widening.map(describeWidening).join(", ")} from ${users?.file}.`,
      );
    // The `agent` setting names a definition in this source's folder, which is not loaded.
    const { agent, ...settings } = adapted;
    // If the project's settings were never committed, neither were their hook scripts, and a missing script can
    // block every tool.
    if (source === "project" && !trees) delete settings.hooks;
    inherited.settings = mergeSettings(
      inherited.settings,
      withAbsolutePaths(settings, source === "user" ? claudeFolder() : tree),
    );
  }
  // Behind cst's proxy, Claude Code does not apply the settings that an organization serves.
  inherited.settings = mergeSettings(
    inherited.settings,
    withAbsolutePaths(denialsIn(report.sources.managed ?? {}), tree),
  );
  // A variable in a settings file overrides the process's environment. So where a loaded file sets the same
  // variable, ours has to go in `--settings` to win.
  const loaded = inherited.sources.flatMap((source) => Object.keys(envOf(report.sources[source])));
  const variables = Object.entries(envOf(inherited.settings)).filter(([name]) => !(name in NEUTRAL_ENV));
  inherited.settings.env = Object.fromEntries(variables.filter(([name]) => loaded.includes(name)));
  inherited.env = Object.fromEntries(variables.filter(([name]) => !loaded.includes(name)));
  return inherited;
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
function withAbsolutePaths(settings: Settings, root: string): Settings {
  const inRule = (rule: string) =>
    rule.replace(/^(Read|Edit|Write)\((\/(?!\/).*)\)$/s, (_, tool, path) => pathRule(tool, root, path));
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
