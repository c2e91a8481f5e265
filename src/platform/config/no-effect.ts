import { dirname, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { JSONPath } from "jsonc-parser";
import { CstError } from "../../text/errors.js";
import { valueAt } from "../../text/json.js";
import { matcher, matchesAny, meantPatterns } from "../../text/patterns.js";
import { listFolder } from "../folders.js";
import { gitList } from "../git.js";
import { searchFolders } from "../paths.js";
import { readText } from "../read-text.js";
import { isInside, realTarget, statsOf } from "../real-path.js";
import { warn } from "../warn.js";
import { lineOf } from "./document.js";
import { configFile } from "./files.js";
import { checkConfig } from "./load.js";
import { type Config, configSchema, USER_ONLY } from "./schema.js";

/** The pattern lists that protect files, where a mistyped pattern leaves them unprotected. */
const PROTECTING_LISTS = ["protect", "testFiles"] as const;
const LOOKS_LIKE_CONFIG = /^\.?(config|settings|cst(rc)?)(\.local)?(\.(json[c5]?|ya?ml|toml|txt))+$/i;
const MISNAMED = {
  prompts: { endings: /\.(txt|markdown|md[cx])$/i, right: ".md" },
  compositions: { endings: /\.(txt|json[c5]?|toml)$/i, right: ".yaml" },
};
/** The settings that a run freezes, and the way to have each changed. */
const FIXED_AT_START = {
  checks: "Merging uses the new ones",
  protect: "Merging uses the new list",
  testFiles: "Merging uses the new list",
  testChanges: "To accept changed tests, use --allow-test-changes",
  model: "Use --model",
  maxIterations: "Use --max-iterations",
  maxCost: "Use --max-cost",
  maxTime: "Use --max-time",
  idleTimeout: "Use --idle-timeout",
} satisfies Partial<Record<keyof Config, string>>;

interface ConfigFile {
  path: string;
  /** As written, without defaults. */
  written: unknown;
  config: Config;
  /** `FILE:LINE` of a field. */
  at(...field: JSONPath): string;
}

/** Before a run or a verification: warns of settings that do nothing, and refuses a mistyped protection. */
export async function checkSettings(root: string, base?: string): Promise<void> {
  for (const problem of await settingsWithoutEffect(root, base)) warn(problem);
}

/** A sentence for each thing that is written as a setting, is valid, and still does nothing. */
export async function settingsWithoutEffect(root: string, base?: string): Promise<string[]> {
  const [users, own] = [open(configFile(undefined)), open(configFile(root))];
  return [
    ...unreadFiles(root),
    ...unreadReplacements(root),
    ...(users.path === own.path ? [] : usersOnly(own)),
    ...[users, own].flatMap(badVariableNames),
    ...[users, own].flatMap(joinedTerms),
    ...[users, own].flatMap(commentedChecks),
    ...(await idleProtections(root, own, base)),
  ];
}

/** Someone who edits the config and then resumes a run expects the edit to count. */
export function warnOfLaterChanges(root: string, atStart: Config, today: Config): void {
  for (const [field, instead] of Object.entries(FIXED_AT_START)) {
    if (!isDeepStrictEqual(valueAt(atStart, [field]), valueAt(today, [field])))
      warn(`${whereSet(root, [field])}: this run keeps the "${field}" that it started with. ${instead}.`);
  }
}

/** `FILE:LINE` of the setting that is in force for this field. */
export function whereSet(root: string, field: string[]): string {
  const own = open(configFile(root));
  return (valueAt(own.written, field) === undefined ? open(configFile(undefined)) : own).at(...field);
}

function open(path: string): ConfigFile {
  const text = readText(path) ?? "";
  const written = checkConfig(text, path);
  return {
    path,
    written,
    config: configSchema.parse(written),
    at: (...field) => `${path}:${lineOf(text, field)}`,
  };
}

/** Files such as `.cst/config.yaml`, or a `.cst/config.json` in the subfolder that cst was started in. */
function unreadFiles(root: string): string[] {
  const read = [configFile(undefined), configFile(root)];
  const folders = read.map((path) => dirname(path));
  for (let folder = resolve(); folder !== root && isInside(root, folder); folder = dirname(folder))
    folders.push(join(folder, ".cst"));
  return [...new Set(folders)]
    .flatMap((folder) =>
      listFolder(folder)
        .filter((name) => LOOKS_LIKE_CONFIG.test(name))
        .map((name) => join(folder, name)),
    )
    .filter((path) => !read.includes(path))
    .map((path) => `${path} is not read. Settings go in ${read.toReversed().join(" or ")}.`);
}

/** A role or a composition of the user's that has another ending, such as `.cst/prompts/reviewer.txt`. */
function unreadReplacements(root: string): string[] {
  return Object.entries(MISNAMED).flatMap(([folder, { endings, right }]) =>
    searchFolders(root, folder).flatMap(({ path }) =>
      listFolder(path)
        .filter((name) => endings.test(name))
        .map((name) => `${join(path, name)} is not read, as its name does not end in ${right}.`),
    ),
  );
}

function usersOnly(own: ConfigFile): string[] {
  return USER_ONLY.filter((key) => valueAt(own.written, key.split(".")) !== undefined).map(
    (key) =>
      `${own.at(...key.split("."))}: "${key}" counts only in your own config: cst config set ${key} VALUE --user`,
  );
}

function badVariableNames({ config, at }: ConfigFile): string[] {
  return config.sandbox.passEnv.flatMap((name, index) =>
    /[\s$=*,]/.test(name)
      ? `${at("sandbox", "passEnv", index)}: "${name}" passes nothing. Give each variable's bare name, such as NPM_TOKEN.`
      : [],
  );
}

function commentedChecks({ config, at }: ConfigFile): string[] {
  return (config.checks ?? []).flatMap((check, index) =>
    /^\s*[^\s#]/m.test(check) ? [] : `${at("checks", index)}: "${check}" is a comment, and always passes.`,
  );
}

function joinedTerms({ config, at }: ConfigFile): string[] {
  // Finding a line parses the file again, and a list may have thousands of terms.
  const index = config.privacy.terms.findIndex((term) => joinedTermWarning(term));
  if (index < 0) return [];
  return [`${at("privacy", "terms", index)}: ${joinedTermWarning(config.privacy.terms[index] ?? "")}`];
}

/** For a term that reads like several, or like a name with a remark: `Acme, Falcon` or `Acme (customer)`. */
export function joinedTermWarning(term: string): string | undefined {
  if (!/[,;\t|](?! ?(inc|llc|ltd)\b).| [#(]/i.test(term)) return undefined;
  return `"${term}" is listed as one name, which hides none of its parts alone. If it is several, add each by itself.`;
}

/** A change through a link is one to the file that it leads to, as with CLAUDE.md and AGENTS.md. */
function protectedLinks(root: string, { config, at }: ConfigFile, tracked: string[]): string[] {
  const isProtected = matcher(config.protect, true);
  return config.protect.flatMap((pattern, index) => {
    const path = pattern.replace(/^\/|\/$/g, "");
    if (!tracked.includes(path) || !statsOf(join(root, path))?.isSymbolicLink()) return [];
    const target = relative(root, realTarget(join(root, path)));
    if (target.startsWith("..") || isProtected(target) || isProtected(`${target}/`)) return [];
    return `${at("protect", index)}: "${pattern}" is a link, and its content is not protected. Add "/${target}".`;
  });
}

/** `!db/` does not mean "do not touch db/", and lifts nothing within a folder that is protected whole. */
function idleNegations({ config, at }: ConfigFile, tracked: string[]): string[] {
  const isProtected = matcher(config.protect, true);
  return config.protect.flatMap((pattern, index) => {
    if (!pattern.startsWith("!")) return [];
    const named = tracked.filter(matcher([pattern.slice(1)], true));
    const wouldBeProtected = matcher(config.protect.toSpliced(index, 1), true);
    if (named.length === 0 || named.some((path) => wouldBeProtected(path) !== isProtected(path))) return [];
    return `${at("protect", index)}: "${pattern}" has no effect. A "!" only makes an exception from a pattern above it, such as "db/*".`;
  });
}

/** Only the repository's own patterns: the user's are for all their projects, and need not fit this one. */
async function idleProtections(root: string, own: ConfigFile, base?: string): Promise<string[]> {
  const { config, at } = own;
  const patterns = PROTECTING_LISTS.flatMap((field) =>
    config[field].map((pattern, index) => ({ field, pattern, index })),
  );
  if (patterns.length === 0) return [];
  const unmatched = (paths: string[]) =>
    patterns.filter(({ pattern }) => !pattern.startsWith("!") && !matchesAny(pattern, paths));
  const tracked = await gitList(
    root,
    base ? ["ls-tree", "-r", "-z", "--name-only", base] : ["ls-files", "-z"],
  );
  const idle = [...protectedLinks(root, own, tracked), ...idleNegations(own, tracked)];
  if (unmatched(tracked).length === 0) return idle;
  const untracked = await gitList(root, ["ls-files", "-z", "--others", "--directory"]);
  const matchingNothing = unmatched([...tracked, ...untracked]).map(({ field, pattern, index }) => {
    const problem = `${at(field, index)}: ${JSON.stringify(pattern)} in "${field}" matches no file`;
    const meant = meantPatterns(pattern, tracked, root);
    if (meant.length === 0) return `${problem} so far.`;
    throw new CstError(
      "config-invalid",
      `${problem}.`,
      `It is a .gitignore pattern, from the top of the repository. Did you mean ${meant.map((each) => JSON.stringify(each)).join(", ")}?`,
    );
  });
  return [...idle, ...matchingNothing];
}
