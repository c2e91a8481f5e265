import { dirname, join } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { MB, readText } from "../../platform/read-text.js";

const list = z
  .array(z.unknown())
  .transform((items) => items.filter((item) => typeof item === "string"))
  .catch([]);
const groups = z.record(z.string(), list).catch({});
const pyprojectSchema = z.object({
  project: z.object({ dependencies: list, "optional-dependencies": groups }).optional().catch(undefined),
  "dependency-groups": groups,
});
const pinSchema = z.object({
  name: z.string(),
  version: z.string().optional(),
  source: z.looseObject({}).optional(),
});
const lockSchema = z.object({ package: z.array(pinSchema).catch([]) });

const TEST_GROUP = /^(tests?|testing|dev)$/;
const FILES = ["", "-dev", "_dev", "-test", "_test", "/dev", "/test"].map(
  (name) => `requirements${name}.txt`,
);

/** What the Python project in a folder declares, as pip's requirement lines. */
export function requirementsOf(folder: string) {
  const pyproject = pyprojectSchema.parse(readToml(join(folder, "pyproject.toml")));
  const extras = [pyproject.project?.["optional-dependencies"] ?? {}, pyproject["dependency-groups"]].flatMap(
    (group) => Object.entries(group),
  );
  const seen = new Set<string>();
  const lines = FILES.flatMap((name) => requirementLines(join(folder, name), seen));
  const pins = ["uv.lock", "poetry.lock"]
    .flatMap((name) => lockSchema.parse(readToml(join(folder, name))).package)
    .filter(({ version, source }) => version && (!source || "registry" in source));
  // A package that is locked at several versions has one for each kind of interpreter.
  const onlyPins = pins.filter((pin) => !pins.some((other) => other !== pin && other.name === pin.name));
  return {
    /** What the code and its tests need. */
    needed: [
      ...(pyproject.project?.dependencies ?? []),
      ...extras.flatMap(([name, items]) => (TEST_GROUP.test(name) ? items : [])),
      ...lines.filter((line) => /^\w/.test(line)),
      ...setuptoolsRequirements(folder),
    ],
    /** Other extras and a lockfile's pins: installed only when a change adds them. */
    others: [
      ...extras.flatMap(([, items]) => items),
      ...onlyPins.map(({ name, version }) => `${name}==${version}`),
    ],
    /** Lines that tell pip where to look. */
    options: lines.filter((line) => /^(-i|-f|--(extra-)?index-url|--find-links|--no-index)\b/.test(line)),
  };
}

/** The package that a requirement names, spelled as pip compares it. */
export function packageName(requirement: string): string {
  return (/^[\w.-]*/.exec(requirement)?.[0] ?? "").toLowerCase().replace(/[-_.]+/g, "-");
}

function requirementLines(file: string, seen: Set<string>): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  return (readText(file, 20 * MB) ?? "")
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.replace(/(^|\s)(#|--hash).*/, "").trim())
    .flatMap((line) => {
      const included = /^(?:-r|--requirement)[ =]*(.+)/.exec(line)?.[1];
      return included ? requirementLines(join(dirname(file), included), seen) : line;
    });
}

function setuptoolsRequirements(folder: string): string[] {
  const script = /install_requires\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]/.exec(
    readText(join(folder, "setup.py"))?.replace(/(^|\s)#.*/g, "") ?? "",
  );
  const config = /^install_requires\s*=(.*(?:\n[ \t]+.*)*)/m.exec(readText(join(folder, "setup.cfg")) ?? "");
  return [
    ...[...(script?.[1] ?? "").matchAll(/"([^"]*)"|'([^']*)'/g)].map((match) => match[1] ?? match[2] ?? ""),
    ...(config?.[1] ?? "").split("\n").map((line) => line.trim()),
  ].filter((line) => /^(?!file:)\w/.test(line));
}

function readToml(file: string): unknown {
  try {
    return parse(readText(file, 50 * MB) ?? "");
  } catch (error) {
    // The check that reads the file reports it, and the agent can then repair it.
    if (error instanceof TomlError) return {};
    throw error;
  }
}
