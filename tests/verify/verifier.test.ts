import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";
import { faults, trial, verifierFor } from "./trial.js";

const FAILING = 'require("node:test").test("adds", () => { throw new Error("wrong sum"); });';

test("a change to source alone costs one run of the checks", async () => {
  const workspace = createWorkspace({ sum: "4" });
  const verifier = await verifierFor(workspace, ["grep 5 sum"]);
  expect(await verifier.baseline()).toMatchObject([{ status: "failed", exitCode: 1 }]);
  const { checks } = await verifier.verify(workspace.commit({ sum: "5" }));
  expect(verifier.progress).toEqual(["grep 5 sum (on the base)", "grep 5 sum"]);
  expect(readFileSync(checks[0].log, "utf8")).toBe("5\n");
});

test("the baseline is cached, unless it may be the environment's fault or that has changed", async () => {
  const workspace = createWorkspace({ "a.test.js": FAILING });
  async function runsOf(check) {
    const verifier = await verifierFor(workspace, [check]);
    await verifier.baseline();
    return verifier.progress.length;
  }
  for (const check of ["true", "node --test"])
    expect([await runsOf(check), await runsOf(check)]).toEqual([1, 0]);
  for (const check of ["false", "no-such-tool"])
    expect([await runsOf(check), await runsOf(check)]).toEqual([1, 1]);
  vi.stubEnv("DATABASE_NAME", "mended");
  expect(await runsOf("node --test")).toBe(1);
});

/** Verifiers of one base, as the jobs of a batch have. */
const sideBySide = (workspace, check, ...options) =>
  Promise.all(
    options.map((each, at) =>
      verifierFor(workspace, [check], { tree: join(workspace.scratch, `check-${at}`), ...each }),
    ),
  );

test.each([
  ["sleep 1", "passed", 1],
  ["sleep 1; no-such-tool", "cannot-start", 3],
])("three at once share a result of `%s` only if it can be remembered", async (check, status, runs) => {
  const verifiers = await sideBySide(createWorkspace(), check, {}, {}, {});
  expect((await Promise.all(verifiers.map((each) => each.baseline()))).flat()).toMatchObject(
    Array(3).fill({ status }),
  );
  expect(verifiers.filter(({ progress }) => progress.includes(`${check} (on the base)`))).toHaveLength(runs);
});

test("one that waits for another's run of the base says so, and can be aborted", async () => {
  const [holder, waiter] = [new AbortController(), new AbortController()];
  const seen = [];
  const onProgress = (text) => {
    seen.push(text);
    waiter.abort("enough");
  };
  const [first, second] = await sideBySide(
    createWorkspace(),
    "sleep 600",
    { signal: holder.signal },
    { signal: waiter.signal, onProgress },
  );
  const held = expect(first.baseline()).rejects.toBe("over");
  await expect.poll(() => first.progress, { timeout: 30_000 }).toHaveLength(1);
  await expect(second.baseline()).rejects.toBe("enough");
  expect(seen).toEqual(["sleep 600 (on the base, in another run)"]);
  holder.abort("over");
  await held;
});

test("tells a check that cannot start from one that fails", async () => {
  const workspace = createWorkspace({
    "package.json": { scripts: { lint: "no-such-tool" } },
    "plain.sh": "true",
    "imports.js": 'require("./absent.js");',
    "says.js": `console.log("sh: 1: x: not found\\nnpm error Missing script: x");\n${FAILING}`,
  });
  const expected = {
    "no-such-tool": "cannot-start",
    "./plain.sh": "cannot-start",
    "sh absent.sh": "cannot-start",
    "node absent.js": "cannot-start",
    "npm test": "cannot-start",
    "npm run lint": "cannot-start",
    "echo (": "cannot-start",
    "echo \"EROFS: read-only file system, mkdir '/opt/x'\"; exit 1": "cannot-start",
    "node imports.js": "failed",
    "node says.js": "failed",
    "cat absent.txt": "failed",
  };
  const results = await (await verifierFor(workspace, Object.keys(expected))).baseline();
  expect(Object.fromEntries(results.map(({ command, status }) => [command, status]))).toEqual(expected);
});

test("the excerpt finds a failure in the middle of a flood", async () => {
  const flood = "yes 'all is well' | head -c 1500000";
  const workspace = createWorkspace({ "a.test.js": FAILING });
  const [{ excerpt }] = await (
    await verifierFor(workspace, [`${flood}; node --test; ${flood}; exit 1`])
  ).baseline();
  expect(excerpt).toMatch(/(not ok 1 -|✖) adds[\s\S]*wrong sum[\s\S]*a\.test\.js:1/);
  expect(excerpt).not.toMatch(/node:internal|duration_ms/);
  expect(excerpt.length).toBeLessThan(4400);
});

test("a silent check is stopped", async () => {
  const verifier = await verifierFor(createWorkspace(), ["sleep 60"], { idleMs: 200 });
  expect(await verifier.baseline()).toMatchObject([{ status: "silent", exitCode: null }]);
});

test("an abort rejects with its reason, and dispose removes the tree", async () => {
  const workspace = createWorkspace();
  const stop = new AbortController();
  const onProgress = () => setTimeout(() => stop.abort("enough"), 100);
  const verifier = await verifierFor(workspace, ["sleep 60"], { signal: stop.signal, onProgress });
  await expect(verifier.baseline()).rejects.toBe("enough");
  await verifier.dispose();
  expect(existsSync(join(workspace.scratch, "check"))).toBe(false);
});

test("nothing that a killed process or an earlier check left in the tree lasts", async () => {
  const workspace = createWorkspace({ sum: "4", ".gitignore": "built\n" });
  writeFiles(workspace.scratch, { "check/built": "", "check/.git/index.lock": "" });
  const verifier = await verifierFor(workspace, []);
  const head = workspace.git("rev-parse", "HEAD");
  const clean = "test ! -e built && grep 4 sum && git diff --quiet HEAD && test -d .git";
  const soil = "touch built; git update-index --skip-worktree sum; echo 5 > sum; rm -rf .git; true";
  const runs = await Promise.all([clean, soil, clean].map((check) => verifier.runChecks(head, [check])));
  expect(runs.flat().map(({ status }) => status)).toEqual(["passed", "passed", "passed"]);
});

test("with no checks, protected paths and lost tests are still reported", async () => {
  const work = Object.fromEntries(
    [
      ".cst/config.json",
      ".cst/work/notes.md",
      ".claude/settings.local.json",
      "db/1.sql",
      "keys/a b.pem",
      "src/db.js",
    ].map((path) => [path, "x"]),
  );
  const options = { config: { protect: ["db/", "!.cst"] }, protect: ["*.pem"] };
  const verification = await trial({ "a.test.js": FAILING }, { ...work, "a.test.js": null }, [], options);
  expect(verification.protectedPaths).toEqual([
    ".claude/settings.local.json",
    ".cst/config.json",
    "db/1.sql",
    "keys/a b.pem",
  ]);
  expect(faults(verification)).toEqual(["gone a.test.js adds"]);
});

test("a script that shows its runner's output only on failure can pass", async () => {
  const work = { "add.js": "" };
  const files = {
    "add.js": "throw 1;",
    "a.test.js": 'require("node:test").test("adds", () => require("./add.js"));',
  };
  expect(faults(await trial(files, work, ["node --test > out || { cat out; exit 1; }"]))).toEqual([]);
});

test("a link to a file outside the commit is reported", async () => {
  const workspace = createWorkspace({ sum: "4" });
  const verifier = await verifierFor(workspace, []);
  symlinkSync(join(workspace.root, "ignored"), join(workspace.root, "outer"));
  symlinkSync("sum", join(workspace.root, "inner"));
  expect(faults(await verifier.verify(workspace.commit({})))).toEqual(["config outer"]);
});

test("odd file names survive the second run", async () => {
  const name = 'test/a "b"\\ é\n.txt';
  expect(faults(await trial({ [name]: "4" }, { [name]: "5" }, ["grep 5 test/*"]))).toEqual([
    `edited ${name}`,
  ]);
});

test("a submodule is there for the checks", async () => {
  const library = createWorkspace({ sum: "5" });
  const workspace = createWorkspace();
  workspace.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "library");
  workspace.commit({});
  expect(await (await verifierFor(workspace, ["grep 5 library/sum"])).baseline()).toMatchObject([
    { status: "passed" },
  ]);
});

test("JUnit reports give per-test kinds", async () => {
  const check = `r='<failure/>'; grep -q "want($(cat sum))" SumTest.java && r=
echo "<testsuite><testcase classname='SumTest' name='adds'>$r</testcase></testsuite>" > junit.xml; test -z "$r"`;
  const suite = (sum) => `class SumTest {\n  @Test\n  void adds() { want(${sum}); }\n}\n`;
  const verification = await trial(
    { sum: "5", "SumTest.java": suite(5) },
    { sum: "6", "SumTest.java": suite(6) },
    [check],
  );
  expect(faults(verification)).toEqual(["re-pinned SumTest.java SumTest.adds"]);
});

test("a coverage threshold is off for the base's tests, but cannot be lowered", async () => {
  const gate = `covered=$((100 * $(ls test | wc -l) / $(ls src | wc -l)))
[ $covered -ge $(tr -dc 0-9 < .c8rc) ] || { echo "ERROR: Coverage for lines does not meet global threshold"; exit 1; }`;
  const files = { "src/a": "", "test/a": "", ".c8rc": '{"lines": 90}' };
  expect(faults(await trial(files, { "src/b": "", "test/b": "" }, [gate]))).toEqual([]);
  expect(faults(await trial(files, { "src/b": "", ".c8rc": '{"lines": 50}' }, [gate]))).toEqual([
    "config .c8rc",
  ]);
});
