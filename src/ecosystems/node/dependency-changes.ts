import { posix } from "node:path";
import { isRecord, parseJson } from "../../text/json.js";
import { someOf } from "../../text/text.js";
import type { Ecosystem } from "../ecosystem.js";
import { newSource, type RunnerSwaps } from "../runner-swaps.js";
import { lockedPackages, type Package, rangesOf, readJson, readPackage } from "./package-json.js";

const TEST_TOOLS =
  /^(node|npm|npx|pnpm|yarn|sh|bash|jest(-.*)?|@jest\/.*|vitest|@vitest\/.*|mocha|ava|tap|tape|uvu|jasmine|chai|expect|assert|should|c8|nyc|tsx|ts-node|ts-jest|typescript|tsc|eslint)$/;
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

export const runnerSwaps: RunnerSwaps = {
  files: /(^|\/)(package(-lock)?\.json|patches\/.*\.patch)$/,
  find(path, before, after, programs) {
    const name = posix.basename(path);
    const isTool = (tool: string) => TEST_TOOLS.test(tool) || programs.has(tool);
    if (name.endsWith(".patch")) {
      const patched =
        /^(.+?)[+@]\d/.exec(name)?.[1]?.replace(/\+|__/, "/") ?? name.slice(0, -".patch".length);
      return isTool(patched) ? `patches ${patched}, which the checks use` : undefined;
    }
    if (name === "package.json") {
      const [old, now] = [readPackage(before), readPackage(after)];
      const hook = INSTALL_SCRIPTS.find(
        (key) => now.scripts[key] !== old.scripts[key] && /node_modules/.test(now.scripts[key] ?? ""),
      );
      if (hook) return `its ${hook} script changes installed packages`;
      const shadow = provided(now).find((tool) => isTool(tool) && !provided(old).includes(tool));
      if (shadow) return `provides its own ${shadow}, which the checks use`;
    }
    const sources = (text: string) =>
      outsideSources(readJson(text))
        .filter(([tool]) => isTool(tool))
        .map((pair) => pair.join(" from "));
    return newSource(sources(before), sources(after));
  },
};

/** The checks run on an ordinary install, which forgives a stale package-lock.json; `npm ci` in the user's CI would not. */
export const staleLockfile: Ecosystem["staleLockfile"] = async (path, read, oldText) => {
  const lock = posix.basename(path) === "package.json" && lockedFor(posix.dirname(path), read);
  if (!lock) return undefined;
  const old = rangesOf(readPackage(await oldText()));
  const stale = Object.entries(rangesOf(readPackage(read(path)))).flatMap(([name, range]) =>
    range === old[name] || range === lock.ranges[name] ? [] : name,
  );
  if (stale.length === 0) return undefined;
  return `It exited 0, but ${lock.path} does not have what ${path} now asks for (${someOf(stale)}). Run npm install to update it.`;
};

/** The ranges that the nearest lockfile records for a package or workspace. */
function lockedFor(folder: string, read: (path: string) => string | undefined) {
  for (let above = folder; ; above = posix.dirname(above)) {
    const path = posix.join(above, "package-lock.json");
    const entry = lockedPackages(parseJson(read(path) ?? ""))(posix.relative(above, folder));
    if (entry) return { path, ranges: rangesOf(entry) };
    if (above === ".") return undefined;
  }
}

/** The names under which a package appears in node_modules and its .bin folder. */
function provided({ name, bin }: Package): string[] {
  return [
    ...(name ? [name] : []),
    ...(typeof bin === "string" ? [posix.basename(name ?? "")] : Object.keys(bin ?? {})),
  ];
}

/** Each package of a manifest or lockfile that comes from a path, a repository, a URL or an alias. */
function outsideSources(table: Record<string, unknown>, owner = ""): [string, string][] {
  return Object.entries(table).flatMap(([key, value]): [string, string][] => {
    const name = key.replace(/^.*(node_modules\/|\*\*\/|>)/, "").replace(/(?<=.)@.*/, "");
    if (isRecord(value))
      return /^(scripts|bin|engines|exports|imports|config|directories)$/.test(key)
        ? []
        : outsideSources(value, name);
    if (typeof value !== "string") return [];
    if (key === "resolved")
      return value.includes(`/${owner}/-/`) || (value.includes(`/${owner}/`) && /^https?:/.test(value))
        ? []
        : [[owner, value]];
    return /[/:]|^\./.test(value) && !value.startsWith("catalog:")
      ? [[key === "." ? owner : name, value]]
      : [];
  });
}
