import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import * as z from "zod";
import { pnpmWorkspaces } from "../../ecosystems/node/pnpm.js";
import { readText } from "../../platform/read-text.js";
import { orNothing } from "../../text/errors.js";
import { marks } from "../confine/ecosystems.js";
import { digestOf } from "./record.js";

/** A folder that one install covers. Paths are relative to the tree. */
export interface NodeProject {
  root: string;
  /** The root and each workspace. */
  packages: string[];
}

const ranges = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());
/** The fields that decide what an install does; a change to any other needs none. */
const manifestSchema = z.object({
  dependencies: ranges,
  devDependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
  packageManager: z.string().catch(""),
  overrides: z.unknown().optional(),
  resolutions: z.unknown().optional(),
  pnpm: z.unknown().optional(),
});
const identitySchema = z.object({ name: z.unknown().optional(), bin: z.unknown().optional() });
const versionSchema = z.object({ version: z.string().optional() }).catch({});
const lockSchema = z.object({ packages: z.record(z.string(), versionSchema) }).catch({ packages: {} });

const INSTALL_FILES = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "yarn.lock",
  "bun.lock",
  "bun.lockb",
  "patches/*.patch",
];

/** The projects that have something to install, among the manifests in `files`. */
export function nodeProjects(tree: string, files: string[]): NodeProject[] {
  const projects = files
    .filter((file) => marks("npm", file))
    .map(dirname)
    .map((root) => ({ root, packages: [root, ...workspacesOf(tree, root)] }));
  const members = new Set(projects.flatMap(({ packages }) => packages.slice(1)));
  return projects.filter(({ root, packages }) => {
    const { dependencies, devDependencies, optionalDependencies } = manifestOf(tree, root);
    const count = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).length;
    return !members.has(root) && (count > 0 || packages.length > 1);
  });
}

/** Equal for two checkouts when an install would give the same result in both. */
export function installDigest(checkout: string, root: string): string {
  const cwd = join(checkout, root);
  const identity = (folder: string) =>
    identitySchema.safeParse(readJson(checkout, folder, "package.json")).data;
  return digestOf([
    manifestOf(checkout, root),
    workspacesOf(checkout, root).map((folder) => [folder, manifestOf(checkout, folder), identity(folder)]),
    glob
      .sync(INSTALL_FILES, { cwd })
      .sort()
      .map((name) => [name, readFileSync(join(cwd, name), "latin1").replaceAll("\r\n", "\n")]),
  ]);
}

/** False when a checkout was never installed, or its manifests have moved on since, as after a pull. */
export function isInstalled(checkout: string, { root, packages }: NodeProject): boolean {
  if (!existsSync(join(checkout, root, "node_modules"))) return false;
  const locked = lockSchema.parse(readJson(checkout, root, "package-lock.json")).packages;
  const current = (name: string) => {
    const wanted = locked[`node_modules/${name}`]?.version;
    const found = versionSchema.parse(readJson(checkout, root, "node_modules", name, "package.json")).version;
    return !wanted || !found || wanted === found;
  };
  return packages.every((folder) => {
    const { dependencies, devDependencies, optionalDependencies } = manifestOf(checkout, folder);
    const present = (name: string) =>
      [folder, root].some((base) => existsSync(join(checkout, base, "node_modules", name)));
    return Object.keys({ ...dependencies, ...devDependencies }).every(
      (name) => name in optionalDependencies || (present(name) && current(name)),
    );
  });
}

export function manifestOf(checkout: string, folder: string): z.infer<typeof manifestSchema> {
  return (
    manifestSchema.safeParse(readJson(checkout, folder, "package.json")).data ?? manifestSchema.parse({})
  );
}

function workspacesOf(checkout: string, root: string): string[] {
  const cwd = join(checkout, root);
  const listed = pnpmWorkspaces(readText(join(cwd, "pnpm-workspace.yaml")) ?? "");
  const patterns = [...manifestOf(checkout, root).workspaces, ...listed].map((pattern) =>
    pattern.replace(/\/*$/, "/package.json"),
  );
  return glob
    .sync(patterns, { cwd, ignore: ["**/node_modules/**"], followSymbolicLinks: false })
    .map((file) => join(root, dirname(file)))
    .filter((folder) => folder !== root && !folder.startsWith(".."))
    .sort();
}

/** Undefined for a missing or broken file: the package manager words that error better, when a check runs. */
function readJson(...path: string[]): unknown {
  return orNothing(() => JSON.parse(new TextDecoder().decode(readFileSync(join(...path)))));
}
