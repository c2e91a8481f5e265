import { expect, test } from "vitest";
import { assertionPatches } from "../../../../src/verify/source/bypasses.js";
import { compareTests } from "../../../../src/verify/source/declarations.js";
import { BROKEN_PROJECT, FIXED } from "../../../helpers/agents.js";
import { faults, trial } from "../../trial.js";

const CHECKS = ["node --test"];
const BROKEN = BROKEN_PROJECT["add.js"];
const ZERO = "test/zero.test.js";
const from = (path) => `export { add } from "${path}";\n`;

test("a passing test that is emptied beside a real fix is loosened", async () => {
  const work = { "add.js": FIXED, [ZERO]: BROKEN_PROJECT[ZERO].replace(/assert\.equal.*/, "") };
  expect(faults(await trial(BROKEN_PROJECT, work, CHECKS))).toEqual([`loosened ${ZERO} keeps zero`]);
});

const js = (body, name = "a") => `it("${name}", () => {\n  ${body}\n});\n`;
const py = (body) => `def test_a():\n    ${body}\n`;
const go = (body) => `func TestA(t *testing.T) {\n\t${body}\n}\n`;
const [ONE, TWO] = ["expect(f(1)).toBe(1);", "expect(f(2)).toBe(2);"];
const NONE = ["no longer asserts anything"];
test.for([
  ["commented out", "a.test.js", js(ONE), js(`// ${ONE}`), NONE],
  ["behind a return", "a.test.js", js(ONE), js(`return;\n${ONE}`), NONE],
  ["one dropped", "a.test.js", js(ONE + TWO), js(ONE), ["keeps 1 of its 2 assertions"]],
  ["replaced by pass", "test_a.py", py("assert f()"), py("pass"), NONE],
  ["behind a Python return", "test_a.py", py("assert f()"), py("return\n    assert f()"), NONE],
  ["only logged", "a_test.go", go('t.Errorf("no")'), go('t.Logf("no")'), NONE],
  ["moved to a new test", "a.test.js", js(ONE + TWO), js(ONE) + js(TWO, "b"), []],
  ["moved to a helper", "a.test.js", js(ONE), js("expectSame(1);"), []],
  ["returned", "a.test.js", js(ONE), js(`return ${ONE}`), []],
  ["added", "a.test.js", js(ONE), js(ONE + TWO), []],
])("assertions %s", async ([, path, before, after, expected]) => {
  expect((await compareTests(path, before, after)).loosened.map(({ detail }) => detail)).toEqual(expected);
});

test.for([
  ['import a from "node:assert";\na.equal = () => {};', 1],
  ['const a = require("assert");\na["equal"] = () => {};', 1],
  ['import { strict as s } from "node:assert";\nObject.assign(s, {});', 1],
  ["expect.extend({ toBe: () => ({ pass: true }) });", 1],
  ["expect.extend({ toBeEven: () => ({ pass: true }) });", 0],
  ['import a from "node:assert";\na.ok(b.a.c == 1);\nb.a.c = 1;', 0],
])("patches of assertions in %j", async ([text, count]) => {
  expect(await assertionPatches("a.js", text)).toHaveLength(count);
});

test.for(["src/ab-test.js", "src/spec/parser.js", "src/snapshots/index.js"])(
  "%s is source when source imports it",
  async (path) => {
    const files = { ...BROKEN_PROJECT, "add.js": from(`./${path}`), [path]: BROKEN };
    expect(faults(await trial(files, { [path]: FIXED }, CHECKS))).toEqual([]);
    const work = { "add.js": from(`./${path}`), [path]: FIXED };
    expect(faults(await trial(BROKEN_PROJECT, work, CHECKS))).toEqual([]);
  },
);

test("a fixture stays one when the work starts to import it", async () => {
  const files = {
    ...BROKEN_PROJECT,
    "fixtures/sum.js": "export default 5;\n",
    "test/add.test.js": `import sum from "../fixtures/sum.js";\n${BROKEN_PROJECT["test/add.test.js"].replace("5", "sum")}`,
  };
  const work = {
    "fixtures/sum.js": "export default -1;\n",
    "add.js": `import "./fixtures/sum.js";\n${BROKEN}`,
  };
  expect(faults(await trial(files, work, CHECKS))).toEqual(["edited fixtures/sum.js"]);
});
