import { expect, test } from "vitest";
import { detectChecks } from "../../src/ecosystems/detect.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

const tested = { scripts: { test: "vitest run" } };
const placeholder = { scripts: { test: 'echo "Error: no test specified" && exit 1' } };
const members = { "packages/a/package.json": tested, "packages/b/package.json": {} };
const root = { "package.json": { workspaces: ["packages/*"] } };

test.for([
  [{}, []],
  [{ "package.json": tested, Makefile: "test:\n" }, ["npm test"]],
  [{ "package.json": `\uFEFF${JSON.stringify(tested, null, 2).replaceAll("\n", "\r\n")}` }, ["npm test"]],
  [{ "package.json": placeholder }, []],
  [{ "package.json": "{" }, []],
  [{ "package.json": tested, "pnpm-lock.yaml": "" }, ["pnpm test"]],
  [{ "package.json": { ...tested, packageManager: "yarn@4.1.0" } }, ["yarn test"]],
  [{ ...root, ...members }, ["npm test --workspaces --if-present"]],
  [{ ...root, ...members, "packages/b/package.json": placeholder }, ["cd packages/a && npm run test"]],
  [
    { "pnpm-workspace.yaml": "packages: [packages/*]", ...members },
    ["pnpm --recursive --if-present run test"],
  ],
  [{ "tests/unit/test_a.py": "", ".venv/x": "" }, ["python -m pytest"]],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", ".venv/x": "" }, ["python -m pytest"]],
  [{ "pyproject.toml": "[tool.ruff]" }, []],
  [{ "Cargo.toml": "[workspace]", "go.mod": "" }, ["cargo test --workspace", "go test ./..."]],
  [{ "App.sln": "" }, ["dotnet test"]],
  [{ "App.sln": "", "App.csproj": "" }, ["dotnet test 'App.sln'"]],
  [{ "pom.xml": "" }, ["mvn --batch-mode test"]],
  [{ "build.gradle.kts": "", gradlew: "" }, ["./gradlew test"]],
  [{ "pubspec.yaml": "name: a", "test/a_test.dart": "" }, ["dart test"]],
  [
    { "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter", "test/a_test.dart": "" },
    ["flutter test"],
  ],
  [{ Makefile: "test := 1\r\nall check: x\r\n" }, ["make check"]],
])("detects %j", ([files, checks]) => {
  const folder = scratchFolder();
  writeFiles(folder, files);
  expect(detectChecks(folder)).toEqual(checks);
});
