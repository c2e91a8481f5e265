// A tiny project for each runner. `files` gets the tests that it is to hold, each of which passes, fails or is
// skipped, and whether its test file is to be one that cannot load.
import { readFileSync } from "node:fs";

const lines = (tests, write) => tests.map((test) => `${write(test)}\n`).join("");
const sum = ({ status }) => (status === "failed" ? 3 : 2);
const ifSkipped = ({ status }, text) => (status === "skipped" ? text : "");

/** Given no tests, there is no test file. */
const script = (path, imports) => (tests, unloadable) => ({
  "package.json": "{}",
  ...(tests.length > 0 && {
    [path]: `${imports}
${unloadable ? 'require("./missing.js");' : ""}
describe("sums", () => {
${lines(tests, (test) => `it${ifSkipped(test, ".skip")}("${test.name}", () => assert.equal(1 + 1, ${sum(test)}));`)}});
`,
  }),
});
const ASSERT = 'const assert = require("node:assert");';
const nodeTest = script("test/sums.test.js", `${ASSERT} const { describe, it } = require("node:test");`);

const python = (tests, unloadable) => ({
  "test_sums.py": `import unittest${unloadable ? ", missing" : ""}
class TestSums(unittest.TestCase):
    pass
${lines(tests, (test) => `${ifSkipped(test, '    @unittest.skip("later")\n')}    def test_${test.name}(self): self.assertEqual(1 + 1, ${sum(test)})`)}`,
});

export const SAMPLES = {
  "node-test": { version: "node --version", command: "node --test --test-reporter=tap", files: nodeTest },
  "node-test.spec": {
    version: "node --version",
    command: "node --test --test-reporter=spec",
    files: nodeTest,
  },
  mocha: { version: "mocha --version", command: "mocha", files: script("test/sums.test.js", ASSERT) },
  jest: { version: "jest --version", command: "jest", files: script("test/sums.test.js", ASSERT) },
  vitest: {
    version: "vitest --version",
    command: "vitest run --globals",
    files: script("test/sums.test.js", ASSERT),
  },
  pytest: { version: "pytest --version", command: "python3 -m pytest -rfEpx", files: python },
  unittest: { version: "python3 --version", command: "python3 -m unittest", files: python },
  go: {
    version: "go version",
    command: "GOFLAGS=-test.v go test ./...",
    files: (tests, unloadable) => ({
      "go.mod": "module sums\n",
      "sums.go": "package sums\n",
      ...(tests.length > 0 && {
        "sums_test.go": `package sums
import "testing"
${unloadable ? "var _ = missing" : ""}
${lines(tests, (test) => `func Test_${test.name}(t *testing.T) { ${ifSkipped(test, "t.Skip();")} if got := 1 + 1; got != ${sum(test)} { t.Error(got) } }`)}`,
      }),
    }),
  },
  cargo: {
    version: "cargo --version",
    command: "cargo test --offline",
    files: (tests, unloadable) => ({
      "Cargo.toml": '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `${unloadable ? "use missing::x;" : ""}
${lines(tests, (test) => `#[test] ${ifSkipped(test, "#[ignore]")} fn ${test.name}() { assert_eq!(1 + 1, ${sum(test)}); }`)}`,
    }),
  },
  // The SDK's own test host and console logger, with a small adapter in place of xUnit's, so that NuGet is not needed.
  dotnet: {
    version: "dotnet --version",
    command: "DOTNET_NOLOGO=1 dotnet test --disable-build-servers",
    files: (tests, unloadable) => ({
      "Sums.TestAdapter.csproj": readFileSync(new URL("dotnet/Sums.csproj", import.meta.url), "utf8"),
      "Adapter.cs": readFileSync(new URL("dotnet/Adapter.cs", import.meta.url), "utf8"),
      "Sums.cs": `public class Sums${unloadable ? " : Missing" : ""} {
${lines(tests, (test) => `public static bool? ${test.name}() => ${ifSkipped(test, "null") || `1 + 1 == ${sum(test)}`};`)}}`,
    }),
  },
};

const passing = { name: "adds", status: "passed" };
/** The arguments of `files`, for each recording. */
export const CASES = {
  passing: [[passing, { name: "doubles", status: "passed" }]],
  failing: [[passing, { name: "triples", status: "failed" }]],
  skipped: [[passing, { name: "halves", status: "skipped" }]],
  "all-skipped": [[{ name: "halves", status: "skipped" }]],
  "no-tests": [[]],
  "cannot-load": [[passing], true],
};
