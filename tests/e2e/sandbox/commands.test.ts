import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdSandbox } from "../../../src/runs/liveness.js";
import { sandboxProject } from "../../helpers/sandboxes.js";
import { writeFiles } from "../../helpers/workspace.js";

test("a sandbox is made, worked in, read and merged from inside", async () => {
  const w = await sandboxProject({}, { folder: "my project" });
  const { json: made } = await w.cstJson(["sandbox", "create", "Fix Login"]);
  expect(made).toMatchObject({
    name: "fix-login",
    branch: "cst/fix-login",
    base: w.git("rev-parse", "HEAD"),
  });
  expect((await w.cst(["sandbox", "path", "fix"])).stdout).toBe(made.worktree);

  await w.cst([
    "sandbox",
    "exec",
    "fix",
    "--",
    "sh",
    "-c",
    "echo two > a.txt; git commit -qam Two; echo 1 > new.txt",
  ]);
  w.commit({ "b.txt": "two\n" });
  expect((await w.cst(["sandbox", "list"])).stdout).toMatch(/fix-login +idle +1 +1 +1 +- /);
  expect((await w.cst(["sandbox", "diff", "fix", "--name-only"])).stdout).toBe("a.txt\nnew.txt");
  expect((await w.cstJson(["sandbox", "status"])).json).toMatchObject({
    commits: [{ subject: "Two" }],
    uncommitted: ["new.txt"],
  });
  expect((await w.cstJson(["sandbox", "size"])).json[0].bytes).toBeGreaterThan(0);

  const merge = (check) => w.cst(["sandbox", "merge", "--commit", "--check", check], { cwd: made.worktree });
  expect(await merge("echo the cause; false")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("the cause"),
  });
  expect((await merge("true")).exitCode).toBe(0);
  expect([w.read("new.txt"), w.branches()]).toEqual(["1\n", ["main"]]);
});

test("exec passes words and input untouched, exits as its command does, and works beside a run", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  const exec = (words, options = {}) => w.cst(["sandbox", "exec", ...words], options);
  const echo = () => exec(["login", "--", "printf", "%s|", "$(id)", "a b", "--json", "--help"]);
  expect((await holdSandbox(w.repository, "login", echo)).stdout).toBe("$(id)|a b|--json|--help|");
  expect((await exec(["--", "cat"], { cwd: s.worktree, input: "piped" })).stdout).toBe("piped");
  const failed = await exec(["login", "--json", "--", "sh", "-c", "echo out; exit 7"]);
  expect([failed.exitCode, JSON.parse(failed.stdout).stdout]).toEqual([7, "out\n"]);
  expect((await exec(["login", "--", "no-such-program"])).exitCode).toBe(127);
});

test.each([
  [["create", "login"], "already a sandbox"],
  [["create", "../.."], "cannot name a sandbox"],
  [["create", "x", "--base", "nope"], "not a branch"],
  [["merge"], "Name the sandbox"],
  [["remove", "log", "--force"], "whole name"],
  [["remove", ""], "cst sandbox list"],
  [["exec", "login"], "missing"],
])("sandbox %j is refused with its cause", async (args, cause) => {
  const w = await sandboxProject();
  await w.add("login");
  expect(await w.cst(["sandbox", ...args])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(w.branches()).toEqual(["cst/login", "main"]);
});

test("a set-up command that fails leaves no sandbox", async () => {
  const w = await sandboxProject({ ".cst/config.json": { sandbox: { setup: "echo no database; exit 1" } } });
  expect((await w.cst(["sandbox", "create", "login"])).stderr).toContain("no database");
  expect([w.branches(), await w.list()]).toEqual([["main"], []]);
});

test("sixteen creates at once all succeed, with no stray branch", async () => {
  const w = await sandboxProject();
  const names = Array.from({ length: 16 }, (_, n) => `s${n}`);
  for (const { json } of await Promise.all(names.map((name) => w.cstJson(["sandbox", "create", name]))))
    expect(readFileSync(join(json.worktree, "a.txt"), "utf8")).toBe("one\n");
  expect(w.branches()).toEqual([...names.map((name) => `cst/${name}`).sort(), "main"]);
});

test("list follows every change, and a damaged record or cache hides nothing", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two" });
  await w.add("other");
  const login = async () => (await w.list()).find(({ name }) => name === "login");
  expect(await login()).toMatchObject({ ahead: 1, behind: 0, merged: false });
  w.git("merge", "-q", s.branch);
  expect(await login()).toMatchObject({ ahead: 0, merged: true });
  s.commit({ "a.txt": "three" });
  expect(await login()).toMatchObject({ ahead: 1, merged: false });

  writeFiles(w.repository.stateDir, {
    "sandboxes/other.json": "{",
    "sandboxes/other.json.spare": "{",
    "cache/standings.json": "{",
  });
  expect(await w.cstJson(["sandbox", "list"])).toMatchObject({
    exitCode: 0,
    json: [{ name: "login", ahead: 1 }],
    stderr: expect.stringContaining("other.json is damaged"),
  });
});

test("audit counts calls by tool and lists the denied ones; the log is archived", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  const line = (tool, subject, decision) =>
    JSON.stringify({ version: 1, time: new Date().toISOString(), session: "s", tool, subject, decision });
  writeFiles(w.repository.stateDir, {
    "sandboxes/login.audit.jsonl": [
      line("Bash", "ls", "pass"),
      '{"cut',
      line("Bash", "git push Kd82nXq0Lp93", "deny"),
    ].join("\n"),
  });
  writeFiles(w.home, { ".pgpass": "db:5432:shop:me:Kd82nXq0Lp93" });
  const { stdout } = await w.cst(["sandbox", "audit", "login"]);
  expect(stdout).toContain("2 tool calls in 1 session, 1 denied");
  expect(stdout).toContain("Bash  git push [redacted");
  expect(readdirSync((await s.remove()).archive ?? "")).toContain("audit.jsonl");
});
