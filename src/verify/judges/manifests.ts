import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse as parseToml, stringify as stringifyToml, TomlError } from "smol-toml";
import { gradleDependencies } from "../../ecosystems/jvm/language.js";
import { readJson } from "../../ecosystems/node/package-json.js";
import { isRecord, valueAt } from "../../text/json.js";
import { spansOf, splice } from "../../text/splice.js";

/** Gives `work` with everything that configures the checks as it is in `base`. */
type Restore = (work: string, base: string) => string;
type Table = Record<string, unknown>;

const PACKAGE_KEYS =
  "scripts config jest mocha ava tap c8 nyc vitest babel eslintConfig prettier xo wireit nx";
const PYPROJECT_KEYS = `tool.pytest tool.coverage tool.tox tool.mypy tool.pyright tool.ruff tool.pylint tool.poe
  tool.hatch.envs tool.pdm.scripts tool.taskipy project.entry-points.pytest11`;
const CARGO_KEYS = `test lib.test lib.doctest lib.harness package.autotests profile lints workspace.lints
  workspace.default-members workspace.exclude`;

const INI_SECTIONS = spansOf(
  /^\[(tool:pytest|coverage:\w+|flake8|mypy[^\]]*|tox:tox|testenv[^\]]*)\].*(?:\n(?!\[).*)*/gm,
);
const MAVEN_BUILD = spansOf(
  /<(build|profiles|skip\w*|maven\.test\.[\w.]+|test\w*|surefire\.[\w.]+|(?:excludedG|g)roups)>[\s\S]*?<\/\1>/g,
);
const MSBUILD_REFERENCES = spansOf(
  /<(ItemGroup)>\s*(?:<(?:Package|Project)Reference\b[^>]*(?:\/>|[^/]>(?:(?!Reference)[\s\S])*Reference>)\s*)+<\/ItemGroup>/g,
);
const PNPM_SETTINGS = spansOf(/^(scriptShell|nodeOptions|shellEmulator|enablePrePostScripts|bail):.*/gm);

const MANIFESTS: [RegExp, Restore][] = [
  [
    /^package\.json$/,
    byKey(
      PACKAGE_KEYS,
      readJson,
      (table, like) => `${JSON.stringify(table, null, /^[ \t]+/m.exec(like)?.[0])}\n`,
    ),
  ],
  [/^pyproject\.toml$/, byKey(PYPROJECT_KEYS, parseToml, (table) => stringifyToml(table))],
  [/^Cargo\.toml$/, byKey(CARGO_KEYS, parseToml, (table) => stringifyToml(table))],
  [/^setup\.cfg$/, (work, base) => splice(work, base, INI_SECTIONS)],
  [/^pnpm-workspace\.yaml$/, (work, base) => splice(work, base, PNPM_SETTINGS)],
  [/^pom\.xml$/, (work, base) => splice(work, base, MAVEN_BUILD, "</project>")],
  // These are programs, where any line may turn tests off: only their dependencies are the work's.
  [/^build\.gradle(\.kts)?$/, (work, base) => splice(base, work, gradleDependencies)],
  [/\.([cf]s|vb)proj$/, (work, base) => splice(base, work, MSBUILD_REFERENCES, "</Project>")],
];

/** For a file that holds both dependencies and check settings, how to put the settings back. */
export function manifestRestorer(path: string): Restore | undefined {
  return MANIFESTS.find(([name]) => name.test(posix.basename(path)))?.[1];
}

function byKey(
  keys: string,
  parse: (text: string) => Table,
  stringify: (table: Table, like: string) => string,
): Restore {
  return (work, base) => {
    try {
      const [table, original] = [parse(work), parse(base)];
      const differing = keys
        .split(/\s+/)
        .map((key) => key.split("."))
        .filter((path) => !isDeepStrictEqual(valueAt(table, path), valueAt(original, path)));
      for (const path of differing) setAt(table, path, valueAt(original, path));
      if (differing.length === 0) return work;
      // A formatter may be among the checks, so the file keeps its looks where it can.
      return isDeepStrictEqual(table, original) ? base : stringify(table, work);
    } catch (error) {
      if (error instanceof TomlError) return base;
      throw error;
    }
  };
}

function setAt(table: Table, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    const inner = isRecord(table[key]) ? table[key] : {};
    table[key] = inner;
    setAt(inner, rest, value);
  } else if (value === undefined) delete table[key];
  else table[key] = value;
}
