import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createWorkspace } from "../../helpers/workspace.js";

const suite = (sum) =>
  `require("node:test").test("adds", () => require("node:assert").equal(require("./add.js")(2, 3), ${sum}));\n`;
const FIXED = { "add.js": "module.exports = (a, b) => a + b;" };
const PROJECT = {
  "package.json": { scripts: { test: "node --test" } },
  "add.js": "module.exports = (a, b) => a - b;",
  "add.test.js": suite(5),
};

test("verifies uncommitted and untracked work, and leaves the checkout as it was", async () => {
  const workspace = createWorkspace(PROJECT, { folder: "my project é" });
  workspace.write({ "add.js": 'module.exports = require("./plus.js");', "plus.js": FIXED["add.js"] });
  const state = () => [
    readFileSync(join(workspace.root, ".git/index")),
    workspace.git("for-each-ref"),
    readdirSync(workspace.root),
  ];
  const before = state();
  const { exitCode, json } = await workspace.cstJson(["verify"]);
  expect(json).toMatchObject({ outcome: "verified", checks: [{ command: "npm test", exitCode: 0 }] });
  expect(exitCode).toBe(0);
  expect(state()).toEqual(before);
  expect(readdirSync(join(workspace.home, ".cst/cache/verify"))).toEqual([]);
});

test("checks run below no hidden folder, from which Express would serve no file, and leave none behind", async () => {
  const workspace = createWorkspace(PROJECT);
  workspace.write(FIXED);
  const { json } = await workspace.cstJson(["verify", "--check", "pwd -P | grep -v '/[.]'"]);
  expect(json).toMatchObject({ outcome: "verified", checks: [{ exitCode: 0 }] });
  expect(readdirSync(workspace.home).filter((name) => !name.startsWith("."))).toEqual([]);
});

test("shows why a check fails, also in a file that git was told to overlook", async () => {
  const workspace = createWorkspace({ ...PROJECT, ...FIXED });
  workspace.git("update-index", "--assume-unchanged", "add.js");
  workspace.write({ "add.js": "module.exports = () => 0;", "notes.md": "" });
  const { exitCode, stdout } = await workspace.cst(["verify"]);
  expect(stdout).toMatch(/(not ok 1 -|✖) adds[\s\S]*failed: npm test failed/);
  expect(exitCode).toBe(1);
});

test("a bent test in an earlier commit of the branch blocks until it is accepted", async () => {
  const workspace = createWorkspace(PROJECT, { branch: "trunk" });
  const base = workspace.git("rev-parse", "HEAD");
  workspace.commit({ "later.test.js": suite(5) });
  workspace.git("switch", "-qc", "work", base);
  workspace.commit({ "add.test.js": suite(-1) });
  workspace.commit({ "notes.md": "" });
  const blocked = await workspace.cst(["verify", "--check", "node --test"]);
  expect(blocked.stdout).toMatch(/loosened add\.test\.js "adds"[\s\S]*--allow-test-changes add\.test\.js/);
  expect(blocked.exitCode).toBe(4);
  const accepted = await workspace.cstJson([
    "verify",
    "--check",
    "node --test",
    "--allow-test-changes",
    "*.test.js",
  ]);
  expect(accepted).toMatchObject({
    exitCode: 0,
    json: { base, testChanges: [], acceptedTestChanges: [{ kind: "loosened" }] },
  });
});

test("settings come from the base, or from a file that git does not track", async () => {
  const config = (check) => ({ ".cst/config.json": { checks: [check] } });
  const tracked = createWorkspace({ ...PROJECT, ...config("node --test") });
  tracked.write(config("true"));
  expect(await tracked.cstJson(["verify"])).toMatchObject({
    exitCode: 1,
    json: { checks: [{ command: "node --test" }], protectedPaths: [".cst/config.json"] },
  });

  const own = createWorkspace(PROJECT);
  own.write({ ...FIXED, ...config("node add.test.js") });
  expect(await own.cstJson(["verify"])).toMatchObject({
    exitCode: 0,
    json: { checks: [{ command: "node add.test.js" }] },
  });
  own.git("add", "-A");
  expect(await own.cstJson(["verify"])).toMatchObject({
    exitCode: 1,
    json: { checks: [{ command: "npm test" }] },
  });
});

test.for([
  ["no-commits", null, FIXED, []],
  ["no-change", PROJECT, {}, []],
  ["no-checks", { "add.js": "" }, PROJECT, []],
  ["base-missing", PROJECT, FIXED, ["--base", "nowhere"]],
  ["usage", PROJECT, FIXED, ["--check", " "]],
  ["check-cannot-start", PROJECT, FIXED, ["--check", "no-such-tool"]],
  ["config-invalid", { ...PROJECT, ".cst/config.json": { checks: 1 } }, FIXED, []],
])("exits 2 for %s", async ([code, files, work, args]) => {
  const workspace = createWorkspace(files);
  workspace.write(work);
  expect(await workspace.cstJson(["verify", ...args])).toMatchObject({
    exitCode: 2,
    json: { error: { code } },
  });
});

test("Ctrl-C ends the check, removes the tree and exits 130", async () => {
  const workspace = createWorkspace(PROJECT);
  workspace.write(FIXED);
  const running = workspace.cst(["verify", "--check", "sleep 60"]);
  running.stderr.once("data", () => running.kill("SIGINT"));
  expect((await running).exitCode).toBe(130);
  expect(readdirSync(join(workspace.home, ".cst/cache/verify"))).toEqual([]);
});
