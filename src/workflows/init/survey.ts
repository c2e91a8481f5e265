import { posix } from "node:path";
import type { Survey } from "../../ecosystems/ecosystem.js";
import { openProject, type Project } from "../../ecosystems/project.js";
import { fromAll } from "../../ecosystems/registry.js";
import { gitList } from "../../platform/git.js";
import { plural } from "../../text/text.js";

/** One line of the scaffold. It is left out when the project's instructions already mention `subject`. */
export interface Fact {
  subject: string;
  text: string;
}

const SURVEYS: Survey[] = [
  ...fromAll(({ survey }) => survey),
  // What belongs to no ecosystem that cst knows.
  {
    languages: {
      Swift: /\.swift$/,
      Ruby: /\.rb$/,
      PHP: /\.php$/,
      Elixir: /\.exs?$/,
      Shell: /\.(ba)?sh$/,
      SQL: /\.sql$/,
      Terraform: /\.tf$/,
    },
    builtFrom: /^(Gemfile|composer\.json|mix\.exs|Package\.swift)$/,
    styleTools: { RuboCop: /^\.rubocop\.yml$/, EditorConfig: /^\.editorconfig$/ },
  },
];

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
  const project = openProject(root);
  return {
    Stack: [
      ...languages(files),
      ...top
        .filter((name) => SURVEYS.some(({ builtFrom }) => builtFrom.test(name)))
        .map((name) => ({ subject: name, text: `Built from \`${name}\`` })),
    ],
    Commands: commands(checks, project),
    Conventions: [...testNames(files), ...styleTools(top, project)],
    Layout: layout(files),
  };
}

function languages(files: readonly string[]): Fact[] {
  const counts = SURVEYS.flatMap(({ languages }) => Object.entries(languages))
    .map(([name, pattern]) => ({ name, count: files.filter((path) => pattern.test(path)).length }))
    .sort((a, b) => b.count - a.count);
  const most = counts[0]?.count ?? 0;
  return counts
    .filter(({ count }) => count > most / 20)
    .slice(0, 5)
    .map(({ name, count }) => ({ subject: name, text: `${name}: ${plural(count, "file")}` }));
}

function commands(checks: readonly string[], project: Project): Fact[] {
  const others = SURVEYS.flatMap(({ commands }) => commands?.(project) ?? []).filter(
    (each) => !checks.includes(each),
  );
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

function styleTools(top: readonly string[], project: Project): Fact[] {
  const byFile = SURVEYS.flatMap(({ styleTools = {} }) => Object.entries(styleTools)).map(
    ([tool, pattern]) => [tool, top.find((name) => pattern.test(name))] as const,
  );
  const byTable = SURVEYS.flatMap(({ configuredTools }) => configuredTools?.(project) ?? []);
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
      const deeper = () => next(inside[0] ?? "", folder);
      while (deeper() && inside.every((path) => path.startsWith(deeper()))) folder = deeper();
      return { folder, inside };
    });
}

/** Each value with its count, the commonest first. */
function ranked(values: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
