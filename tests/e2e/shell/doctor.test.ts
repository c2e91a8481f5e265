import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appendLog, readLog } from "../../../src/platform/log.js";
import { findProgram } from "../../../src/platform/programs.js";
import { redactMessage } from "../../../src/workflows/doctor/redact.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const PROJECT = { "package.json": { scripts: { test: "node --test" } } };

async function doctor(w, options) {
  const { json, exitCode } = await w.cstJson(["doctor"], options);
  for (const { status, fix } of json.checks)
    if (status === "warn" || status === "fail") expect(fix).toBeTruthy();
  return { exitCode, ...Object.fromEntries(json.checks.map((check) => [check.name, check])) };
}

/** A PATH with only these programs: the real ones, or shell scripts. */
function pathWith(w, programs) {
  const bin = join(w.scratch, "bin");
  writeFiles(bin, { ".keep": "" });
  for (const [name, script] of Object.entries(programs)) {
    if (script === true) symlinkSync(findProgram(name, w.env), join(bin, name));
    else {
      writeFiles(bin, { [name]: `#!/bin/sh\n${script}\n` });
      chmodSync(join(bin, name), 0o755);
    }
  }
  return { env: { PATH: bin } };
}

test("a sound set-up passes, and nothing in the repository changes", async () => {
  const w = createWorkspace(PROJECT);
  const ok = { status: "ok" };
  expect(await doctor(w)).toMatchObject({
    exitCode: 0,
    Node: { ...ok, version: process.versions.node },
    git: ok,
    "Claude Code": ok,
    Login: { ...ok, code: "api-key" },
    Config: ok,
    Checks: { ...ok, detail: "npm test (detected)" },
    Library: ok,
    State: ok,
  });
  expect(w.git("status", "--porcelain", "--ignored")).toBe("");
});

test("missing programs are all named at once", async () => {
  const w = createWorkspace(PROJECT);
  expect(await doctor(w, pathWith(w, { git: true }))).toMatchObject({
    exitCode: 2,
    "Claude Code": { status: "fail", fix: expect.stringContaining("npm install -g") },
    Login: { status: "skip" },
    "OS sandbox": { status: "warn" },
    Checks: { status: "fail", detail: "Not on PATH: npm" },
  });
});

test("versions are compared as numbers", async () => {
  const w = createWorkspace(PROJECT);
  const old = pathWith(w, { git: "echo git version 2.9.5", claude: "echo '2.1.99 (Claude Code)'" });
  expect(await doctor(w, { ...old, cwd: w.home })).toMatchObject({
    git: { status: "fail", version: "2.9.5" },
    "Claude Code": { status: "fail", version: "2.1.99", fix: "Update it: claude update" },
    Repository: { status: "skip" },
  });
});

test("a lapsed login, wrong config and damaged files hide nothing else", async () => {
  const w = createWorkspace(PROJECT);
  const { worktree } = (await w.cstJson(["sandbox", "create", "login", "--no-setup"])).json;
  rmSync(worktree, { recursive: true });
  w.write({
    ".cst/config.json": { maxCots: 3 },
    ".cst/compositions/mine.yaml": "steps: [nonsense]",
    ".cst/prompts/empty.md": "",
    ".git/cst/runs/cut-short/run.json": '{"vers',
  });
  const found = await doctor(w, { env: { ANTHROPIC_API_KEY: undefined } });
  expect(found).toMatchObject({
    exitCode: 2,
    Login: { status: "fail", fix: expect.stringContaining("claude auth login") },
    Config: { status: "fail", detail: expect.stringContaining('did you mean "maxCost"') },
    Library: { status: "warn", detail: expect.stringMatching(/empty\.md.*mine\.yaml/s) },
    State: { status: "warn", detail: expect.stringMatching(/cut-short.*folder of login is gone/s) },
  });
});

test("private terms that a run would refuse to send are a failure", async () => {
  const w = createWorkspace({ ...PROJECT, ".cst/config.json": { privacy: { terms: ["Zenith"] } } });
  expect((await doctor(w)).Privacy.status).toBe("ok");
  const subscription = { env: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" } };
  expect((await doctor(w, subscription)).Privacy).toMatchObject({
    status: "fail",
    fix: expect.stringContaining("subscription allow"),
  });
});

test("the report counts calls and errors, and neither it nor the logs hold the user's words", async () => {
  const w = createWorkspace(PROJECT, { folder: "zenith billing" });
  writeFiles(w.env.CST_HOME, { "logs/errors.jsonl": '{"version":1,"at\n' });
  await w.cst(["route", "fix the zenith invoice"]);
  await w.cst(["compose", "show", "zenith-run"]);
  await w.cst(["compose", "show", "--json", "zenith-other"]);
  await w.cst(["route", "--zenith=1"]);
  // A folder in the place of a file is an error that cst does not expect.
  w.write({ ".git/cst/runs/zenith-1/run.json/x": "" });
  expect((await w.cstJson(["compose", "show", "zenith-1"])).json.error.code).toBe("internal");

  const { stdout, exitCode } = await w.cst(["doctor", "--report"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /`internal` in `cst compose show`: 1 time.*EISDIR.*at readState .*`run-missing` in `cst compose show`: 2 times/s,
  );
  expect(stdout).toContain("| cst route | 2 | 1 |");
  expect(stdout).toContain("`cst compose show --json`: exit 2");
  const logs = join(w.env.CST_HOME, "logs");
  for (const text of [stdout, ...readdirSync(logs).map((name) => readFileSync(join(logs, name), "utf8"))]) {
    expect(text).not.toMatch(/zenith/i);
    expect(text).not.toContain(w.scratch);
  }
});

test("an unexpected error's message loses what is private and keeps what helps", async () => {
  const w = createWorkspace(
    { ".cst/config.json": { privacy: { terms: ["Zenith"] } } },
    { folder: "my shop" },
  );
  const redact = (message, typed = []) => redactMessage(message, w.root, typed);
  const property = "Cannot read properties of undefined (reading 'rounds')";
  expect(await redact(property)).toBe(property);
  expect(
    await redact(`open ${w.root}/a.js, or 'my file', for ann@example.com at https://example.com/x\nmore`),
  ).toBe("open <path> or <text>, for <address> at <url>");
  expect(await redact("bad plan for the merger", ["--name=the merger"])).toBe("bad plan for <typed>");
  expect(await redact(`ZenithClient sent ghp_${"a1B2c3".repeat(6)}`)).not.toMatch(/zenith|ghp_/i);
});

test("the logs stay bounded, and keep the latest calls", () => {
  const w = createWorkspace();
  for (let ms = 1; ms <= 5000; ms++)
    appendLog("interactions", "0.1.0", { command: "route", flags: [], exitCode: 0, ms });
  const logs = join(w.env.CST_HOME, "logs");
  expect(readdirSync(logs).reduce((bytes, name) => bytes + statSync(join(logs, name)).size, 0)).toBeLessThan(
    132_000,
  );
  const kept = readLog("interactions").map((line) => JSON.parse(line).ms);
  expect(kept.slice(-500)).toEqual(Array.from({ length: 500 }, (_, index) => 4501 + index));
});

test("a log that cannot be written fails no command, and doctor says why", async () => {
  const w = createWorkspace(PROJECT);
  writeFiles(w.env.CST_HOME, { logs: "a file" });
  expect(await w.cst(["route", "fix a typo"])).toMatchObject({ exitCode: 0, stderr: "" });
  expect((await doctor(w))["cst home"]).toMatchObject({
    status: "fail",
    detail: expect.stringContaining("logs"),
  });
});

test("a missing Claude Code is one failure, also with private terms", async () => {
  const w = createWorkspace({ ".cst/config.json": { privacy: { terms: ["Falcon"] } } });
  expect(await doctor(w, pathWith(w, { git: true, node: true }))).toMatchObject({
    "Claude Code": { status: "fail" },
    Privacy: { status: "skip" },
  });
});
