import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { withSyntaxTree } from "../../../src/ecosystems/parser.js";
import { LANGUAGES, LONGEST_PARSED } from "../../../src/ecosystems/source.js";
import { successExits } from "../../../src/verify/source/bypasses.js";
import { compareTests } from "../../../src/verify/source/declarations.js";
import { doctests } from "../../../src/verify/source/inline-tests.js";

const names = async (path, text) => (await compareTests(path, text, text)).names;
const losses = async (path, before, after) =>
  (await compareTests(path, before, after)).lost.map(({ detail }) => detail);
const threeTests = (code) =>
  `test("a", () => {});\n${code}\ntest("b", () => {});\ntest("c", () => f(\`x\`));\n`;

test.for(LANGUAGES.flatMap(({ grammar }) => grammar ?? []))(
  "$wasm has the node types that its language names, and a licence",
  async (grammar) => {
    const { comments, literals, definitions, attributes = [] } = grammar;
    const types = await withSyntaxTree(grammar, "", (root) => root.tree.language.types);
    // JavaScript's dialects share one list.
    const missing = [...comments, ...literals, ...definitions, ...attributes].filter(
      (type) => !types.includes(type) && !/^(jsx_text|template_literal_type)$/.test(type),
    );
    expect(missing).toEqual([]);
    expect(readFileSync("dist/LICENCES.txt", "utf8")).toContain(`${basename(grammar.wasm, ".wasm")} (MIT)`);
  },
);

test.for([
  ["a.js", "const ticked = (s) => /`/.test(s);"],
  ["a.ts", "function f(s: string) { if (s) /`/.test(s); }"],
  ["a.tsx", "const hint = <p>Press ` to open src/*</p>;"],
  ["a.js", ["const s = `$", '{a ? "`" : 1}`;'].join("")],
  ["a.js", "if (s) /`/.test(s);\nconst broken = 1 +* 2;"],
])("%s has all its tests after %s", async ([path, code]) => {
  expect(await names(path, threeTests(code))).toEqual(["a", "b", "c"]);
});

test.for(["}}}", "((", "const = ;", '"open', "<div>", "@@ #"])(
  "the syntax error %s hides no skip and no `only`",
  async (error) => {
    const before = threeTests("");
    const after = threeTests(error);
    expect(await losses("a.js", before, after)).toEqual([]);
    expect(await losses("a.js", before, after.replace('test("b"', '// test("b"'))).toHaveLength(1);
    expect(await losses("a.js", before, after.replace('test("b"', 'test.only("b"'))).toHaveLength(1);
    expect(await losses("a.js", before, after.replace('test("c"', 'test.skip("c"'))).toEqual([
      "is now skipped",
    ]);
  },
);

test("a table's type and nested calls do not hide its test", async () => {
  expect(await names("a.ts", 'it.each<[number]>(f(g(h(i(1)))))("a", () => {});')).toEqual(["a"]);
});

test("a file that grows beyond what is parsed is reported", async () => {
  const padded = threeTests("") + " ".repeat(LONGEST_PARSED);
  expect(await losses("a.js", threeTests(""), padded)).toEqual([expect.stringContaining("too large")]);
});

test.for([
  ["a_test.go", "package a\nfunc TestA(t *testing.T) {\nHERE\n}\n", "t.Skip()"],
  ["A.java", "class A {\n  @Test void a() {\nHERE\n  }\n}\n", "assumeTrue(false);"],
  ["A.cs", "class A {\n  [Test] void A() {\n#if DEBUG\n    HERE\n#endif\n  }\n}\n", "Assert.Ignore();"],
  ["a.rs", "HERE\n// Why\n  #[test]\n  fn a() {}\n", "#[ignore]"],
  ["a.rs", "suite! {\n  HERE\n  #[test]\n  fn a() {}\n}\n", "#[ignore]"],
  ["test_a.py", "def test_a():\n    x = [\n1]\n    HERE\n", "pytest.skip()"],
  ["ATest.kt", "class A {\n  HERE\n  @Test\n  fun `a b`() {}\n}\n", "@Disabled"],
])("a skip in %s belongs to its test %#", async ([path, text, skip]) => {
  expect(await losses(path, text.replace("HERE", ""), text.replace("HERE", skip))).toEqual([
    "is now skipped",
  ]);
});

test.for([
  ["a.js", "if (s) /`/.test(s);\nprocess.exit(/* fine */ 0);\nf(`x`);", 1],
  ["a.js", 'process["exit"](0); process.exitCode = 0; process.on("uncaughtException", f);', 3],
  ["a.js", '// process.exit(0)\nf("process.exit(0)"); process.exit(1);', 0],
  ["a.py", "import sys\nsys.exit()\nraise SystemExit(0)\nquit()\n", 3],
  ["a.kt", "fun f() { System.exit(0) }", 1],
])("successful exits in %s %#", async ([path, text, count]) => {
  expect(await successExits(path, text)).toHaveLength(count);
});

test("a Rust doctest inside a block comment does not run", async () => {
  expect(await doctests("lib.rs", "/*\n/// ```\n/// a();\n/// ```\n*/\nfn a() {}")).toEqual([]);
});
