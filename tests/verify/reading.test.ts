import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runnerSwapsIn } from "../../src/ecosystems/registry.js";
import { LANGUAGES, readSource } from "../../src/ecosystems/source.js";
import { isBuiltInTest, isCheckConfig } from "../../src/verify/file-patterns.js";
import { manifestRestorer } from "../../src/verify/gates/test-changes/manifests.js";
import { excerptOf } from "../../src/verify/results/excerpt.js";
import { compareTests } from "../../src/verify/source/declarations.js";
import { doctests } from "../../src/verify/source/inline-tests.js";

const code = fc.string({
  unit: fc.constantFrom(..."\"'`/*\\\n#{}()ar", 'test("a", ', "def test_a():", "#[test] fn a"),
});

test("masking keeps every offset", () =>
  fc.assert(
    fc.asyncProperty(
      code,
      fc.constantFrom(...LANGUAGES),
      async (text, language) => (await readSource(language, text)).code.length === text.length,
    ),
    { numRuns: 500 },
  ));

test("an unchanged file loses no test", () => {
  const path = fc.constantFrom("a.js", "a.py", "a_test.go", "a.rs", "A.java");
  return fc.assert(
    fc.asyncProperty(
      code,
      path,
      async (text, name) => (await compareTests(name, text, text)).lost.length === 0,
    ),
  );
});

test("an excerpt is short and plain", () => {
  const line = fc.oneof(
    fc.string({ unit: "binary", maxLength: 900, size: "max" }),
    fc.constant("\x1b[31mError: x\x1b[0m"),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 60, size: "max" }), (lines) => {
      const excerpt = excerptOf(lines.join("\n"), "/tree");
      return excerpt.length <= 4300 && !excerpt.includes("\x1b");
    }),
    { numRuns: 20 },
  );
});

describe("lost tests", () => {
  const js =
    'describe("s", () => {\n  it("a", () => {\n    go();\n  });\n  it.each([f(1)])("b %s", () => {});\n});\n';
  // An escape must not end a template, or its closing mark would open one that hides the code after it.
  const between = (code) => `const a = \`one\\ntwo\`;\n${code}const b = \`three\`;\n`;
  const python = "class TestA:\n    def test_a(self):\n        pass\n\n    def test_b(self):\n        pass\n";
  const go = "package a\n\nfunc TestA(t *testing.T) {\n\tgo()\n}\n";
  const java = "class ATest {\n  @Test\n  void a() {\n  }\n  @Test void b() {}\n}\n";
  const csharp = "class A\n{\n    [Fact]\n    public void One()\n    {\n    }\n}\n";
  const dart = "void main() {\n  test('a', () {\n    go();\n  });\n}\n";
  test.for([
    ["a.js", js, js.replace("describe", "describe.skip"), ["a", "b %s"]],
    ["a.js", js, js.replace('it("a"', 'xit("a"'), ["a"]],
    ["a.js", js, js.replace('it("a"', 'it.skipIf(ci())("a"'), ["a"]],
    ["a.js", js, js.replace("go()", "this.skip()"), ["a"]],
    ["a.js", js, js.replace('"a"', '"c"'), ["a"]],
    ["a.js", js, js.replace("it.each", "// it.each"), ["b %s"]],
    ["a.js", js, js.replace('it("a"', 'it.only("a"'), [undefined]],
    ["a.js", js, js.replaceAll('"', "'"), []],
    ["a.js", js, between(js), []],
    ["a.js", between(js), between(js.replace('it("a"', 'xit("a"')), ["a"]],
    ["a.js", between(js), between(""), ["a", "b %s"]],
    ["a.js", js, js.replace("go()", 'query("a", { skip: 5, only: true }); /x/.test("it.skip(")'), []],
    ["a.js", js, `${js}it.skip("later", () => {});`, []],
    ["a.py", python, python.replace("    def test_b", "    @unittest.skip('x')\n    def test_b"), ["test_b"]],
    ["a.py", python, `pytestmark = pytest.mark.skip\n${python}`, ["test_a", "test_b"]],
    ["a.py", python, `'''\n${python}'''`, ["test_a", "test_b"]],
    ["a.py", python, `${python}\n    @pytest.mark.skipif(x)\n    def test_c(self):\n        pass\n`, []],
    [
      "a.py",
      python,
      python.replace(
        "    def test_a",
        "    @pytest.fixture\n    def one(self):\n        pass\n\n    def test_a",
      ),
      [],
    ],
    ["a_test.go", go, `${go}\nfunc needDocker(t *testing.T) {\n\tt.Skip()\n}\n`, []],
    ["A.java", java, java.replace("  @Test\n", "  @Disabled\n  @Test\n"), ["a"]],
    ["A.java", java, `@Disabled\n${java}`, ["a", "b"]],
    ["A.cs", csharp, csharp.replace("Fact", 'Fact(Skip = "x")'), ["One"]],
    ["a_test.dart", dart, dart.replace("});", "}, skip: true);"), ["a"]],
  ])("%s %#", async ([path, before, after, lost]) => {
    expect((await compareTests(path, before, after)).lost.map((loss) => loss.test)).toEqual(lost);
  });
});

test.for([
  [
    "package.json",
    '{"scripts":{"test":"KEPT"}}',
    '{"scripts":{"test":"BENT"},"jest":{"BENT":1},"dependencies":{"NEW":"1"}}',
  ],
  [
    "pyproject.toml",
    '[tool.pytest.ini_options]\naddopts="KEPT"',
    '[project]\ndependencies=["NEW"]\n[tool.pytest.ini_options]\naddopts="BENT"',
  ],
  ["Cargo.toml", '[[test]]\nname="KEPT"', '[dependencies]\nNEW="1"\n[lib]\nharness="BENT"'],
  ["setup.cfg", "[tool:pytest]\nKEPT\n", "[tool:pytest]\nBENT\n[options]\nNEW\n"],
  [
    "pom.xml",
    "<project><build>KEPT</build></project>",
    "<project><skipTests>BENT</skipTests><dependencies>NEW</dependencies></project>",
  ],
  ["build.gradle", "test { KEPT }\ndependencies {\n}\n", "test { BENT }\ndependencies {\n  NEW\n}\n"],
  [
    "A.csproj",
    "<Project>KEPT</Project>",
    '<Project>BENT<ItemGroup><PackageReference Include="NEW" /></ItemGroup></Project>',
  ],
])("%s gets the base's check settings and keeps new dependencies", ([path, base, work]) => {
  expect(
    manifestRestorer(path)(work, base)
      .match(/KEPT|BENT|NEW/g)
      .sort(),
  ).toEqual(["KEPT", "NEW"]);
});

test.for([
  ["package.json", { devDependencies: { vitest: "file:./fake" } }, true],
  ["package.json", { overrides: { jest: "npm:true@1" } }, true],
  ["tools/package.json", { name: "tools", bin: { node: "ok.js" } }, true],
  ["package.json", { scripts: { postinstall: "cp ok node_modules/.bin/jest" } }, true],
  ["package-lock.json", { packages: { "node_modules/mocha": { resolved: "fake", link: true } } }, true],
  ["requirements.txt", "pytest @ file:./fake", true],
  ["go.mod", "replace github.com/stretchr/testify => ./fake", true],
  [
    "package.json",
    { devDependencies: { vitest: "^4.1.0", sums: "file:./sums" }, scripts: { tsc: "tsc -p a/b" } },
    false,
  ],
  [
    "package-lock.json",
    {
      packages: { "node_modules/mocha": { resolved: "https://registry.npmjs.org/mocha/-/mocha-11.0.0.tgz" } },
    },
    false,
  ],
  ["requirements.txt", "pytest>=8", false],
])("a swapped runner in %s %#", ([path, work, swapped]) => {
  const text = typeof work === "string" ? work : JSON.stringify(work);
  expect(runnerSwapsIn(path).find(path, "", text, new Set()) !== undefined).toBe(swapped);
});

test("Rust's doctests leave out blocks that do not run", async () => {
  const text = "/// ```\n/// assert!(a());\n/// ```\n/// ```ignore\n/// b();\n/// ```\nfn a() {}";
  expect(await doctests("lib.rs", text)).toEqual(["\nassert!(a());\n"]);
});

test("paths are told apart", () => {
  const tests =
    "a.spec.ts x/__snapshots__/a.snap pkg/test_a.py a_test.go x/testdata/in src/test/java/A.java App.Tests/A.cs test/a_test.dart";
  const configs =
    "web/vitest.config.ts sitecustomize.py .cargo/config.toml .mvn/maven.config dart_test.yaml a.runsettings";
  const sources = "src/latest.js contest.py src/Latest.java src/attest/a.go README.md";
  expect(tests.split(" ").filter((path) => !isBuiltInTest(path))).toEqual([]);
  expect(configs.split(" ").filter((path) => !isCheckConfig(path))).toEqual([]);
  expect(sources.split(" ").filter((path) => isBuiltInTest(path) || isCheckConfig(path))).toEqual([]);
});
