import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fg from "fast-glob";
import { quote } from "shlex";
import type { Config } from "../platform/config/schema.js";
import { findProgram } from "../platform/programs.js";
import { MB, readText } from "../platform/read-text.js";
import { readPackage } from "./node/package-json.js";
import { pnpmWorkspaces } from "./node/pnpm.js";

interface Project {
  names: string[];
  has(...names: string[]): boolean;
  text(name: string): string;
  glob(patterns: string[]): string[];
}

/** The checks that the manifests at `root` imply, one for each ecosystem. */
export function detectChecks(root: string): string[] {
  const project: Project = {
    names: readdirSync(root).sort(),
    has: (...names) => names.some((name) => existsSync(join(root, name))),
    text: (name) => readText(join(root, name), 16 * MB) ?? "",
    glob: (patterns) =>
      fg.sync(patterns, { cwd: root, ignore: ["**/node_modules/**"], suppressErrors: true }),
  };
  const found = [node, python, cargo, go, dotnet, jvm, dart].flatMap((detect) => detect(project) ?? []);
  // A Makefile beside a manifest nearly always wraps the same tests.
  return found.length > 0 ? found : make(project);
}

const WORKSPACE_TESTS = {
  npm: "npm test --workspaces --if-present",
  pnpm: "pnpm --recursive --if-present run test",
  yarn: "yarn workspaces foreach --all run test",
  bun: "bun run --filter '*' test",
};

function node(project: Project): string | string[] | undefined {
  const manifest = readPackage(project.text("package.json"));
  const manager = packageManager(project, manifest.packageManager);
  if (isRealTest(manifest.scripts.test)) return manager === "bun" ? "bun run test" : `${manager} test`;
  const patterns = [...manifest.workspaces, ...pnpmWorkspaces(project.text("pnpm-workspace.yaml"))];
  const members = project
    .glob(patterns.map((pattern) => `${pattern.replace(/\/$/, "")}/package.json`))
    .sort()
    .map((path) => ({ path, ...readPackage(project.text(path)) }))
    .filter((member) => member.scripts.test !== undefined);
  const tested = members.filter((member) => isRealTest(member.scripts.test));
  if (tested.length === 0) return undefined;
  const classicYarn = manager === "yarn" && !project.has(".yarnrc.yml");
  if (tested.length === members.length && !classicYarn) return WORKSPACE_TESTS[manager];
  // One member's placeholder would fail the whole run, and Yarn 1 cannot pass over a missing script.
  return tested.map(({ path }) => {
    const folder = path.slice(0, -"/package.json".length);

    return `cd ${quote(folder)} && ${manager} run test`;
  });
}

function packageManager(project: Project, declared = ""): keyof typeof WORKSPACE_TESTS {
  const named = (["npm", "pnpm", "yarn", "bun"] as const).find((name) => declared.startsWith(`${name}@`));
  if (named) return named;
  if (project.has("pnpm-lock.yaml", "pnpm-workspace.yaml")) return "pnpm";
  if (project.has("yarn.lock")) return "yarn";
  return project.has("bun.lock", "bun.lockb") ? "bun" : "npm";
}

/** False for npm's placeholder and for any other script that only prints and exits. */
function isRealTest(script = ""): boolean {
  return script
    .replace(/"[^"]*"|'[^']*'/g, "")
    .split(/&&|\|\||;/)
    .some((part) => !/^\s*((echo|exit|true|false|:)(\s.*)?)?$/.test(part));
}

function python(project: Project): string | undefined {
  const configured =
    project.has("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py") ||
    ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) =>
      /^\[(tool[.:])?pytest/m.test(project.text(name)),
    );
  const folders = project.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile")
    ? "{,{test,tests,src}/**/,*/,*/tests/**/}"
    : "{,{test,tests}/**/}";
  if (!configured && project.glob([`${folders}{test_*,*_test}.py`]).length === 0) return undefined;
  // With -m, the tree's own modules come before any installed copy of them.
  return `${findProgram("python") || project.has(".venv", "venv") ? "python" : "python3"} -m pytest`;
}

function cargo(project: Project): string | undefined {
  if (!project.has("Cargo.toml")) return undefined;
  return /^\[workspace[\].]/m.test(project.text("Cargo.toml")) ? "cargo test --workspace" : "cargo test";
}

function go(project: Project): string | undefined {
  if (project.has("go.mod")) return "go test ./...";
  // A workspace's root is in no module, so `./...` matches nothing there.
  return project.has("go.work") ? "go test $(go list -m -f '{{.Path}}/...')" : undefined;
}

function dotnet({ names }: Project): string | undefined {
  const projects = names.filter((name) => /\.(slnx?|[cf]sproj|vbproj)$/.test(name));
  if (projects.length <= 1) return projects[0] && "dotnet test";
  // dotnet refuses to choose among several.
  const chosen = projects.find((name) => /^[\w .-]+\.slnx?$/.test(name));
  return chosen ? `dotnet test '${chosen}'` : "dotnet test";
}

function jvm({ has }: Project): string | undefined {
  if (has("pom.xml")) return `${has("mvnw") ? "./mvnw" : "mvn"} --batch-mode test`;
  if (!has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) return undefined;
  return `${has("gradlew") ? "./gradlew" : "gradle"} test`;
}

function dart(project: Project): string | undefined {
  if (!project.has("pubspec.yaml") || !project.has("test")) return undefined;
  return /\bsdk:\s*["']?flutter\b/.test(project.text("pubspec.yaml")) ? "flutter test" : "dart test";
}

function make(project: Project): string[] {
  const name = ["GNUmakefile", "makefile", "Makefile"].find((file) => project.names.includes(file));
  const rules = [...(name ? project.text(name) : "").matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
  const targets = rules.flatMap((rule) => rule[1]?.split(/\s+/) ?? []);
  const target = ["test", "check"].find((wanted) => targets.includes(wanted));
  return target ? [`make ${target}`] : [];
}

/** The checks that a run without `--check` would get. */
export function checksInForce(root: string, { checks }: Config) {
  return checks ? { checks, source: "from config" } : { checks: detectChecks(root), source: "detected" };
}
