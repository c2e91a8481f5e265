import { posix } from "node:path";
import { type Package, readJson, readPackage } from "../../../ecosystems/node/package-json.js";
import { isRecord } from "../../../text/json.js";

const NODE_TOOLS =
  /^(node|npm|npx|pnpm|yarn|sh|bash|jest(-.*)?|@jest\/.*|vitest|@vitest\/.*|mocha|ava|tap|tape|uvu|jasmine|chai|expect|assert|should|c8|nyc|tsx|ts-node|ts-jest|typescript|tsc|eslint)$/;
const OTHER_TOOLS = /\b(pytest|pluggy|testify|gotest\.tools|gomega|pretty_assertions|rstest)\b(?![-_])/;
const NOT_A_RELEASE = /=>|\b(path|git|url)\s*=|\s@\s|file:|^\s*-e\s|#egg=/;
const OTHER_MANIFESTS = /^(requirements.*\.(txt|in)|pyproject\.toml|Pipfile|go\.mod|Cargo\.toml)$/;
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** Whether a changed file's text is needed to look for a swapped test runner. */
export function declaresDependencies(path: string): boolean {
  const name = posix.basename(path);
  return (
    /^package(-lock)?\.json$/.test(name) ||
    OTHER_MANIFESTS.test(name) ||
    /(^|\/)patches\/.*\.patch$/.test(path)
  );
}

/**
 * How a manifest change replaces the test runner. The second run keeps the work's dependencies, so it
 * cannot see this. `programs` are those that the checks start.
 */
export function swappedRunner(
  path: string,
  before: string,
  after: string,
  programs: Set<string>,
): string | undefined {
  const name = posix.basename(path);
  const isTool = (tool: string) => NODE_TOOLS.test(tool) || programs.has(tool);
  if (name.endsWith(".patch")) {
    const patched = /^(.+?)[+@]\d/.exec(name)?.[1]?.replace(/\+|__/, "/") ?? name.slice(0, -".patch".length);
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
    name.endsWith(".json")
      ? nodeSources(readJson(text))
          .filter(([tool]) => isTool(tool))
          .map((pair) => pair.join(" from "))
      : text
          .split("\n")
          .map((line) => line.trim())
          .filter((line) => OTHER_TOOLS.test(line) && NOT_A_RELEASE.test(line));
  const known = new Set(sources(before));
  const swapped = sources(after).find((source) => !known.has(source));
  return swapped && `takes a test tool from outside the registry: ${swapped}`;
}

/** The names under which a package appears in node_modules and its .bin folder. */
function provided({ name, bin }: Package): string[] {
  return [
    ...(name ? [name] : []),
    ...(typeof bin === "string" ? [posix.basename(name ?? "")] : Object.keys(bin ?? {})),
  ];
}

/** Each package of a manifest or lockfile that comes from a path, a repository, a URL or an alias. */
function nodeSources(table: Record<string, unknown>, owner = ""): [string, string][] {
  return Object.entries(table).flatMap(([key, value]): [string, string][] => {
    const name = key.replace(/^.*(node_modules\/|\*\*\/|>)/, "").replace(/(?<=.)@.*/, "");
    if (isRecord(value))
      return /^(scripts|bin|engines|exports|imports|config|directories)$/.test(key)
        ? []
        : nodeSources(value, name);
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
