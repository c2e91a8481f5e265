import { join, posix } from "node:path";
import { readPackage } from "../../ecosystems/node/package-json.js";
import { gitList } from "../../platform/git.js";
import { MB, readText } from "../../platform/read-text.js";
import { plural } from "../../text/text.js";

/** One line of the scaffold. It is left out when the project's instructions already mention `subject`. */
export interface Fact {
  subject: string;
  text: string;
}

const LANGUAGES: Record<string, RegExp> = {
  TypeScript: /\.[cm]?tsx?$/,
  JavaScript: /\.[cm]?jsx?$/,
  Python: /\.pyi?$/,
  Go: /\.go$/,
  Rust: /\.rs$/,
  Java: /\.java$/,
  Kotlin: /\.kt$/,
  Scala: /\.scala$/,
  "C#": /\.cs$/,
  "F#": /\.fs$/,
  Dart: /\.dart$/,
  Swift: /\.swift$/,
  Ruby: /\.rb$/,
  PHP: /\.php$/,
  Elixir: /\.exs?$/,
  C: /\.c$/,
  "C++": /\.(cc|cpp|cxx|hpp)$/,
  Vue: /\.vue$/,
  Svelte: /\.svelte$/,
  Shell: /\.(ba)?sh$/,
  SQL: /\.sql$/,
  Terraform: /\.tf$/,
};

const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|Cargo\.toml|go\.(mod|work)|pom\.xml|build\.gradle(\.kts)?|pubspec\.yaml|Gemfile|composer\.json|mix\.exs|Package\.swift|CMakeLists\.txt|(GNUm|M)akefile|[^/]+\.(slnx?|[cf]sproj))$/;

const STYLE_TOOLS: Record<string, RegExp> = {
  Biome: /^biome\.jsonc?$/,
  ESLint: /^(\.eslintrc|eslint\.config\.)[\w.]*$/,
  Prettier: /^(\.prettierrc|prettier\.config\.)[\w.]*$/,
  Ruff: /^\.?ruff\.toml$/,
  Flake8: /^\.flake8$/,
  mypy: /^\.?mypy\.ini$/,
  rustfmt: /^\.?rustfmt\.toml$/,
  Clippy: /^\.?clippy\.toml$/,
  "golangci-lint": /^\.golangci\.\w+$/,
  RuboCop: /^\.rubocop\.yml$/,
  "clang-format": /^\.clang-format$/,
  "Dart analyzer": /^analysis_options\.yaml$/,
  EditorConfig: /^\.editorconfig$/,
};

const TEST_NAME = /(^test_).*(\.\w+)$|.+?([._](?:test|spec)|Tests?)(\.\w+)$/;
const NOT_OURS = /^\.cst\/|(^|\/)(node_modules|vendor|third[_-]party)\//;
const MOST_FOLDERS = 24;

/** What the files under version control tell about the project. */
export async function survey(root: string, checks: readonly string[]): Promise<Record<string, Fact[]>> {
  const tracked = await gitList(root, ["ls-files", "-z"]);
  const all =
    tracked.length > 0 ? tracked : await gitList(root, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const files = all.filter((path) => !NOT_OURS.test(path) && !/[\p{Cc}`]/u.test(path));
  const top = files.filter((path) => !path.includes("/"));
  const text = (name: string) => (top.includes(name) && readText(join(root, name), 16 * MB)) || "";
  return {
    Stack: [
      ...languages(files),
      ...top
        .filter((name) => MANIFEST.test(name))
        .map((name) => ({ subject: name, text: `Built from \`${name}\`` })),
    ],
    Commands: commands(checks, text("package.json")),
    Conventions: [...testNames(files), ...styleTools(top, text("pyproject.toml"))],
    Layout: layout(files),
  };
}

function languages(files: readonly string[]): Fact[] {
  const counts = Object.entries(LANGUAGES)
    .map(([name, pattern]) => ({ name, count: files.filter((path) => pattern.test(path)).length }))
    .sort((a, b) => b.count - a.count);
  const most = counts[0]?.count ?? 0;
  return counts
    .filter(({ count }) => count > most / 20)
    .slice(0, 5)
    .map(({ name, count }) => ({ subject: name, text: `${name}: ${plural(count, "file")}` }));
}

function commands(checks: readonly string[], packageJson: string): Fact[] {
  const { scripts } = readPackage(packageJson);
  const manager = checks.flatMap((command) => /\b(pnpm|yarn|bun)\b/.exec(command)?.[0] ?? [])[0] ?? "npm";
  const others = ["build", "lint", "format", "typecheck"]
    .filter((name) => name in scripts)
    .map((name) => `${manager} run ${name}`)
    .filter((command) => !checks.includes(command));
  return [
    ...checks.map((command) => ({ subject: command, text: `Check: \`${command}\`` })),
    ...others.map((command) => ({ subject: command, text: `\`${command}\`` })),
  ];
}

function testNames(files: readonly string[]): Fact[] {
  const tests = files.flatMap((path) => {
    const [, prefix, prefixed, suffix, extension] = TEST_NAME.exec(posix.basename(path)) ?? [];
    if (!prefix && !suffix) return [];
    return { path, pattern: prefix ? `${prefix}*${prefixed}` : `*${suffix}${extension}` };
  });
  return ranked(tests.map(({ pattern }) => pattern))
    .filter(([, count]) => count > tests.length / 10)
    .slice(0, 3)
    .map(([pattern]) => {
      const examples = tests.filter((each) => each.pattern === pattern);
      return {
        subject: pattern.replace("*", ""),
        text: `Tests are named \`${pattern}\`, such as \`${examples[examples.length >> 1]?.path}\``,
      };
    });
}

function styleTools(top: readonly string[], pyproject: string): Fact[] {
  const byFile = Object.entries(STYLE_TOOLS).map(
    ([tool, pattern]) => [tool, top.find((name) => pattern.test(name))] as const,
  );
  const byTable = ["Ruff", "Black", "mypy", "isort"].map(
    (tool) =>
      [
        tool,
        new RegExp(`^\\[tool\\.${tool}\\b`, "im").test(pyproject) ? "pyproject.toml" : undefined,
      ] as const,
  );
  return [...byFile, ...byTable].flatMap(([tool, file]) =>
    file ? { subject: tool, text: `${tool}, set up in \`${file}\`` } : [],
  );
}

/** The largest folders, each with its own largest, looking through chains such as `src/main/java/com/shop/`. */
function layout(files: readonly string[]): Fact[] {
  const visible = files.filter((path) => !path.startsWith("."));
  return foldersIn(visible, "")
    .slice(0, MOST_FOLDERS / 2)
    .map(({ folder, inside }) => {
      const below = foldersIn(inside, folder).map((each) => each.folder.slice(folder.length, -1));
      const names =
        below.slice(0, MOST_FOLDERS).sort().join(", ") + (below.length > MOST_FOLDERS ? ", …" : "");
      return {
        subject: folder,
        text: `\`${folder}\` (${plural(inside.length, "file")})${names && `: ${names}`}`,
      };
    });
}

function foldersIn(files: readonly string[], parent: string): { folder: string; inside: string[] }[] {
  const next = (path: string, from: string) => path.slice(0, path.indexOf("/", from.length) + 1);
  return ranked(files.map((path) => next(path, parent)).filter(Boolean))
    .slice(0, MOST_FOLDERS + 1)
    .map(([first]) => {
      const inside = files.filter((path) => path.startsWith(first));
      let folder = first;
      for (
        let deeper = next(inside[0] ?? "", folder);
        deeper && inside.every((path) => path.startsWith(deeper));
        deeper = next(inside[0] ?? "", folder)
      )
        folder = deeper;
      return { folder, inside };
    });
}

/** Each value with its count, the commonest first. */
function ranked(values: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
