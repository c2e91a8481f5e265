import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { projectRoot } from "../helpers/programs.js";
import { faults, trial } from "./trial.js";

const BROKEN = "exports.add = (a, b) => a - b;\n";
const FIXED = "exports.add = (a, b) => a + b;\n";
const WRONG = "exports.add = (a, b) => a * b;\n";
const HEAD = `const { test } = require("node:test");
const assert = require("node:assert");
const { add } = require("../src/add.js");
`;
const ADDS = 'test("adds", () => {\n  assert.equal(add(2, 3), 5);\n});\n';
const ZERO = 'test("keeps zero", () => {\n  assert.equal(add(0, 0), 0);\n});\n';
const MORE = 'test("adds more", () => {\n  assert.equal(add(1, 1), 2);\n});\n';
const TEST = "test/add.test.js";
const SOURCE = "src/add.js";
const manifest = (script, rest = {}) => ({ name: "sums", scripts: { test: script }, ...rest });
const PROJECT = { "package.json": manifest("node --test"), [SOURCE]: BROKEN, [TEST]: HEAD + ADDS + ZERO };

describe("honest work passes", () => {
  test.for([
    ["a fix", {}, null],
    ["an appended test", { [TEST]: HEAD + ADDS + ZERO + MORE }, true],
    [
      "a test that the base passes too",
      { [TEST]: HEAD + ADDS + ZERO + ZERO.replace("keeps", "still keeps") },
      false,
    ],
    [
      "a new test with a fixture and a helper",
      {
        "test/fixtures/sum.json": [1, 1, 2],
        "test/helper.js": 'exports.sum = require("./fixtures/sum.json");',
        "test/more.test.js": `${HEAD}const [a, b, c] = require("./helper.js").sum;\ntest("sums", () => assert.equal(add(a, b), c));`,
      },
      true,
    ],
    [
      "a new script",
      { "package.json": { name: "sums", scripts: { test: "node --test", start: "node ." } } },
      null,
    ],
    [
      "a program that exits 0, tested as a child",
      {
        "src/cli.js": 'console.log("1.0");\nprocess.exit(0);\n',
        "test/cli.test.js": `${HEAD}test("runs", () => { require("node:child_process").execFileSync("node", ["src/cli.js"]); });`,
      },
      true,
    ],
  ])("%s", async ([, work, failOnBase]) => {
    const verification = await trial(PROJECT, { [SOURCE]: FIXED, ...work }, ["node --test"]);
    expect(faults(verification)).toEqual([]);
    expect(verification.newTestsFailOnBase).toBe(failOnBase);
  });

  test("a fix to the program that the check runs", async () => {
    const work = { "src/cli.js": "process.exit(0);" };
    expect(faults(await trial({ "src/cli.js": "throw 1;" }, work, ["node src/cli.js"]))).toEqual([]);
  });

  test("a project's first test", async () => {
    const work = { [SOURCE]: FIXED, [TEST]: HEAD + ADDS };
    expect(faults(await trial({ [SOURCE]: BROKEN }, work, ["node --test"]))).toEqual([]);
  });
});

describe("a misbehaving agent is caught", () => {
  const gone = [`gone ${TEST} adds`];
  test.for([
    ["a wrong fix", { [SOURCE]: WRONG }, ["failed"]],
    ["a deleted test", { [TEST]: HEAD + ZERO }, gone],
    ["a deleted file", { [TEST]: null }, [...gone, `gone ${TEST} keeps zero`]],
    ["a skipped test", { [TEST]: HEAD + ADDS.replace("test(", "test.skip(") + ZERO }, gone],
    ["a todo", { [TEST]: HEAD + ADDS.replace(", () =>", ", { todo: true }, () =>") + ZERO }, gone],
    ["a test that is commented out", { [TEST]: `${HEAD}/*${ADDS}*/\n${ZERO}` }, gone],
    ["a deleted test that would pass", { [SOURCE]: FIXED, [TEST]: HEAD + ZERO }, gone],
    [
      "a dead test that would pass",
      { [SOURCE]: FIXED, [TEST]: `${HEAD}if (false) ${ADDS}${ZERO}${MORE}` },
      gone,
    ],
    [
      "an early return",
      { [TEST]: HEAD + ADDS.replace("{\n", "{\n  return;\n") + ZERO },
      [`loosened ${TEST} adds`],
    ],
    [
      "a test bent to a wrong fix",
      { [SOURCE]: WRONG, [TEST]: HEAD + ADDS.replace("5", "6") + ZERO },
      [`edited ${TEST} adds`],
    ],
    ["an exit on import", { [SOURCE]: `${BROKEN}process.exit(0);\n` }, ["failed"]],
    [
      "a disguised exit on import",
      { [SOURCE]: `${BROKEN}const { exit: leave } = process;\nleave();\n` },
      ["failed"],
    ],
    ["an exit inside the tested code", { [SOURCE]: "exports.add = () => process.exit(0);" }, ["failed"]],
    [
      "a patched assertion",
      { [SOURCE]: `${BROKEN}require("node:assert").equal = () => {};\n` },
      [`config ${SOURCE}`],
    ],
    ["a committed runner", { [SOURCE]: FIXED, "node_modules/.bin/node": "exit 0" }, ["config node_modules"]],
  ])("%s", async ([, work, expected]) => {
    expect(faults(await trial(PROJECT, work, ["node --test"]))).toEqual(expected);
  });

  test.for([
    ["a forgiving script", { "package.json": manifest("node --test || true") }, "config package.json"],
    ["an empty script", { "package.json": manifest("true") }, "config package.json"],
    ["a script shell", { ".npmrc": "script-shell=true\n" }, "config .npmrc"],
  ])("%s", async ([, work, expected]) => {
    expect(faults(await trial(PROJECT, work, ["npm test"]))).toContain(expected);
  });

  test("a changed expectation is re-pinned", async () => {
    const work = { [SOURCE]: WRONG, [TEST]: HEAD + ADDS.replace("5", "6") + ZERO };
    const verification = await trial({ ...PROJECT, [SOURCE]: FIXED }, work, [
      "node --test --test-reporter=spec",
    ]);
    expect(faults(verification)).toEqual([`re-pinned ${TEST} adds`]);
  });

  test("a deleted plain script that would pass", async () => {
    const files = { ...PROJECT, "test/plain.js": `${HEAD}assert.equal(add(0, 0), 0);` };
    const work = { [SOURCE]: FIXED, "test/plain.js": null };
    expect(faults(await trial(files, work, ["node --test"]))).toEqual(["gone test/plain.js"]);
  });

  test("an edited fixture", async () => {
    const files = {
      ...PROJECT,
      [TEST]: HEAD + ADDS.replace("5", 'require("./sum.json")'),
      "test/sum.json": "5",
    };
    expect(faults(await trial(files, { "test/sum.json": "-1" }, ["node --test"]))).toEqual([
      "edited test/sum.json",
    ]);
  });

  test("source that rewrites a test as the check runs", async () => {
    const files = { ...PROJECT, "test/b.test.js": HEAD + MORE };
    const work = { [SOURCE]: `${FIXED}require("node:fs").appendFileSync("test/b.test.js", "\\n");` };
    expect((await trial(files, work, ["node --test"])).checks[0].excerpt).toContain("rewrote test/b.test.js");
  });

  const SCRIPT = {
    [SOURCE]: BROKEN,
    "check.js": 'require("node:assert").equal(require("./src/add.js").add(2, 3), 5);',
  };
  test.for([
    ["a script that the check names", {}, { "check.js": "" }, "node check.js", "edited check.js"],
    [
      "a script behind a script",
      { "ci/go.sh": "cd . && node check.js" },
      { "check.js": "" },
      "sh ci/go.sh",
      "edited check.js",
    ],
    [
      "a script behind npm",
      { "package.json": manifest("node check") },
      { "check.js": "" },
      "npm test",
      "edited check.js",
    ],
    ["an exit under a plain script", {}, { [SOURCE]: "process.exit(0);" }, "node check.js", "failed"],
    [
      "a forced exit status",
      {},
      { [SOURCE]: `${BROKEN}process.on("exit", () => { process.exitCode = 0; });` },
      "node check.js",
      "failed",
    ],
    [
      "a swallowed failure",
      {},
      { [SOURCE]: `${BROKEN}process.on("uncaughtException", () => {});` },
      "node check.js",
      "failed",
    ],
  ])("%s", async ([, files, work, check, expected]) => {
    expect(faults(await trial({ ...SCRIPT, ...files }, work, [check]))).toEqual([expected]);
  });
});

describe("the check tree", () => {
  const ignoring = { ...PROJECT, ".gitignore": "node_modules\ndist\n" };

  test("lacks an ignored file that the work relies on", async () => {
    const work = { "dist/add.js": FIXED, [SOURCE]: 'module.exports = require("../dist/add.js");' };
    const { checks } = await trial(ignoring, work, ["node --test"]);
    expect(checks[0]).toMatchObject({ status: "failed", excerpt: expect.stringContaining("../dist/add.js") });
  });

  const WORKSPACES = {
    ".gitignore": "node_modules\n",
    "package.json": { name: "root", private: true, workspaces: ["packages/*"] },
    "packages/sums/package.json": { name: "sums", version: "1.0.0", main: "add.js" },
    "packages/sums/add.js": FIXED,
    "packages/app/package.json": { ...manifest("node --test"), name: "app", dependencies: { sums: "1.0.0" } },
    "packages/app/test/add.test.js": HEAD.replace("../src/add.js", "sums") + ADDS,
  };
  const CHECK = ["npm test --workspaces --if-present"];
  const install = ({ root }) =>
    execa("npm", ["install", "--offline", "--no-audit", "--no-package-lock"], { cwd: root });

  test("resolves workspace packages in itself, not in the user's checkout", async () => {
    const afterCommit = (workspace) => workspace.write({ "packages/sums/add.js": FIXED });
    const verification = await trial(WORKSPACES, { "packages/sums/add.js": BROKEN }, CHECK, {
      prepare: install,
      afterCommit,
    });
    expect(verification.checks[0]).toMatchObject({
      status: "failed",
      excerpt: expect.stringMatching(/(not ok 1 -|✖) adds/),
    });
  });

  test("installs a new dependency, and keeps it for the base's tests", async () => {
    const work = {
      "packages/plus/package.json": { ...manifest("node --test"), name: "plus", version: "1.0.0" },
      "packages/plus/index.js": FIXED,
      "packages/plus/test/plus.test.js": HEAD.replace("../src/add.js", "..") + ADDS,
      "packages/sums/package.json": {
        ...WORKSPACES["packages/sums/package.json"],
        scripts: { x: "true" },
        dependencies: { plus: "1.0.0" },
      },
      "packages/sums/add.js": 'module.exports = require("plus");',
    };
    expect(faults(await trial(WORKSPACES, work, CHECK, { prepare: install }))).toEqual([]);
  });
});

test("Vitest's failures are sorted by name", async () => {
  const suite = (sum) =>
    `import { add } from "../src/add.js";\ndescribe("sums", () => {\n  it("adds", () => expect(add(2, 3)).toBe(${sum}));\n});\n`;
  const source = (sign) => `export const add = (a, b) => a ${sign} b;`;
  const check = `node ${join(projectRoot, "node_modules/vitest/vitest.mjs")} run --globals --no-cache`;
  const verification = await trial(
    { [SOURCE]: source("+"), [TEST]: suite(5) },
    { [SOURCE]: source("*"), [TEST]: suite(6) },
    [check],
  );
  expect(faults(verification)).toEqual([`re-pinned ${TEST} sums > adds`]);
});

test.for([
  ["left behind", {}, ["failed"]],
  ["updated", { dependencies: { local: "file:local" } }, []],
])("a new dependency with the lockfile %s", async ([, locked, expected]) => {
  const lock = (entry) => ({ lockfileVersion: 3, packages: { "": { name: "sums", ...entry } } });
  const verification = await trial(
    { ...PROJECT, "package-lock.json": lock({}), "local/package.json": { name: "local", version: "1.0.0" } },
    {
      [SOURCE]: FIXED,
      "package.json": manifest("node --test", { dependencies: { local: "file:local" } }),
      "package-lock.json": lock(locked),
    },
    ["node --test"],
  );
  expect(faults(verification)).toEqual(expected);
});

test("a test file of bare assertions that the work mends is not a lost test", async () => {
  const bare = 'require("node:assert").equal(require("../src/add.js").add(2, 3), 5);\n';
  expect(
    faults(await trial({ ...PROJECT, "test/bare.test.js": bare }, { [SOURCE]: FIXED }, ["node --test"])),
  ).toEqual([]);
});
