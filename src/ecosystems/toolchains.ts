import { basename } from "node:path";
import glob from "fast-glob";
import type { Toolchain } from "./ecosystem.js";
import { fromAll, variablesFromAll } from "./registry.js";

export const TOOLCHAINS = fromAll(({ toolchains }) => toolchains);

// Braces would make a pattern of each name, and every search compiles them anew.
const NOT_THE_PROJECT = "**/(node_modules|vendor|venv|target|fixtures|__fixtures__|testdata)/**";

/** The files at the top of a tree and two folders down, where projects keep their manifests. */
export function shallowFiles(tree: string): string[] {
  const options = { cwd: tree, deep: 3, followSymbolicLinks: false, suppressErrors: true };
  return glob.sync("**", { ...options, ignore: [NOT_THE_PROJECT] }).sort();
}

export function toolchainsOf(tree: string): Toolchain[] {
  const names = shallowFiles(tree).map((file) => basename(file));
  return TOOLCHAINS.filter(
    ({ marker, isChosen }) => names.some((name) => marker.test(name)) || isChosen?.(tree),
  );
}

/** Aims each toolchain at this tree, where the user's environment would aim it at their checkout. */
export function toolchainEnv(tree: string, toolchains: Toolchain[]): Record<string, string> {
  const provided = variablesFromAll(({ dependencies }) => dependencies?.env?.(tree));
  return Object.assign(provided, ...toolchains.map(({ env }) => env?.(tree)));
}

/** Variables that stop a build tool from handing its work to a daemon of the user's, which runs unconfined. */
export function withoutDaemons(toolchains: Toolchain[], temporary?: string): Record<string, string> {
  return Object.assign({}, ...toolchains.map(({ withoutDaemon }) => withoutDaemon?.(temporary)));
}

/**
 * The hosts that the user's package managers fetch from. `checkout` is the user's, never the agent's tree,
 * whose config files the agent could point anywhere.
 */
export function registryHosts(checkout: string, toolchains: Toolchain[]): string[] {
  const hosts = toolchains.flatMap((toolchain) => [
    ...toolchain.hosts,
    ...registryUrls(checkout, [toolchain]).map(({ hostname }) => hostname),
  ]);
  // Claude Code drops all its settings, the guard included, over one value that it finds malformed.
  return [...new Set(hosts)].filter((host) => /^[\w.-]+$/.test(host));
}

/** The registries that the user has named in a package manager's settings. */
export function registryUrls(checkout: string, toolchains: Toolchain[]): URL[] {
  return toolchains
    .flatMap(({ registries }) => registries(checkout))
    .flatMap((value) => value?.match(/https?:\/\/[^\s"',|<]+/g) ?? [])
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url));
}
