import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { LOCKS } from "package-manager-detector/constants";
import { normalizeAgentVersion, resolveAgent } from "package-manager-detector/detect";
import * as z from "zod";
import { statsOf } from "../../platform/real-path.js";
import { orNothing } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";
import type { Project } from "../project.js";

const table = z.record(z.string(), z.string().catch("")).catch({});
const text = z.string().optional().catch(undefined);
const list = z.array(z.string());
const workspaces = z
  .union([list, z.object({ packages: list }).transform(({ packages }) => packages)])
  .catch([]);

const packageSchema = z.object({
  name: text,
  version: text,
  bin: z.union([z.string(), table]).optional().catch(undefined),
  scripts: table,
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
  peerDependencies: table,
  workspaces,
  packageManager: z.string().catch(""),
  overrides: z.unknown().optional(),
  resolutions: z.unknown().optional(),
  pnpm: z.unknown().optional(),
});
export type Package = z.infer<typeof packageSchema>;

/** What cst needs of a package.json. A broken field counts as absent: the package manager will name it. */
export function readPackage(text: string | undefined): Package {
  return packageSchema.parse(readJson(text));
}

export function packageAt(...folder: string[]): Package {
  return readPackage(orNothing(() => readFileSync(join(...folder, "package.json"), "utf8")));
}

export function readJson(text = ""): Record<string, unknown> {
  const value: unknown = parse(text.replace(/^\uFEFF/, ""));
  return isRecord(value) ? value : {};
}

/** What a package-lock.json records of the package in a folder, which has the fields of a package.json. */
export function lockedPackages(lock: unknown): (folder: string) => Package | undefined {
  const entries = isRecord(lock) && isRecord(lock.packages) ? lock.packages : {};
  return (folder) => packageSchema.safeParse(entries[folder]).data;
}

/** The version range of each package that an install brings. */
export function rangesOf({ dependencies, devDependencies, optionalDependencies }: Package) {
  return { ...dependencies, ...devDependencies, ...optionalDependencies };
}

const MANAGERS = ["npm", "pnpm", "yarn", "bun"] as const;
export type PackageManager = (typeof MANAGERS)[number] | "yarn@berry";

/**
 * The one that package.json names, or else whose lockfile is there. The library's own `detect` would stop at
 * the lockfile of a manager that cst does not run, such as the deno.lock that Netlify leaves in a pnpm project.
 */
export function packageManagerOf(folder: string): PackageManager {
  const [declared, version] = packageAt(folder).packageManager.split("@");
  const locked = Object.keys(LOCKS).flatMap((file) => (statsOf(join(folder, file)) ? LOCKS[file] : []));
  const [name = "npm"] = [declared, ...locked].flatMap((each) => MANAGERS.filter((known) => known === each));
  if (name !== "yarn") return name;
  const isBerry =
    declared === name && resolveAgent(name, normalizeAgentVersion(version))?.agent === "yarn@berry";
  return isBerry || statsOf(join(folder, ".yarnrc.yml")) ? "yarn@berry" : name;
}

export function programOf(manager: PackageManager): string {
  return manager === "yarn@berry" ? "yarn" : manager;
}

/**
 * The folders of a project's workspaces, as package.json and pnpm-workspace.yaml list them. Libraries for this
 * parse each member's package.json, and throw or skip it over a byte order mark or an agent's unfinished edit.
 */
export function workspacesOf(project: Project): string[] {
  const patterns = [
    ...packageAt(project.root).workspaces,
    ...workspaces.parse(project.yaml("pnpm-workspace.yaml")),
  ].map((pattern) => pattern.replace(/\/*$/, "/package.json"));
  return project
    .glob(patterns, { followSymbolicLinks: false })
    .map((file) => join(dirname(file)))
    .filter((folder) => folder !== ".");
}

/** A folder that one install covers. Paths are relative to the tree. */
export interface InstallRoot {
  root: string;
  /** The root and each workspace. */
  packages: string[];
}

/** Those that have something to install, among the manifests in `files`. */
export function installRoots(tree: Project, files: string[]): InstallRoot[] {
  const roots = files
    .filter((file) => /(^|\/)package\.json$/.test(file))
    .map((file) => installRootAt(tree, dirname(file)));
  const members = new Set(roots.flatMap(({ packages }) => packages.slice(1)));
  return roots.filter(
    ({ root, packages }) =>
      !members.has(root) &&
      (packages.length > 1 || Object.keys(rangesOf(packageAt(tree.root, root))).length > 0),
  );
}

export function installRootAt(tree: Project, root: string): InstallRoot {
  const members = workspacesOf(tree.within(root)).map((folder) => join(root, folder));
  return { root, packages: [root, ...members.filter((folder) => !folder.startsWith("..")).sort()] };
}
