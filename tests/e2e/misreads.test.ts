import { openSync } from "node:fs";
import { execaSync } from "execa";
import { expect, test, vi } from "vitest";
import { BROKEN_PROJECT, CHECK, FIXED, put, scenario, TASK } from "../helpers/agents.js";
import { testConfined, testWith } from "../helpers/programs.js";
import { openTerminal } from "../helpers/terminal.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

test.each([
  [["full", "Add a thing"], "cst compose -c full"],
  [["ralph-only", "Add", "a", "thing"], "cst compose -c ralph-only"],
  [["ful", "Add a thing"], "Did you mean -c full?"],
  [["run", "Add a thing"], '"run" is not a command'],
  [["Add a thing", "Mend another"], "There are 2 tasks"],
  [["Add a thing", "—max-cost", "1"], "a dash that is not a hyphen"],
  [["Add a thing", "--check", "npm", "test"], "on both sides of a flag"],
  [["Remove", "the", "--pr", "flag"], "on both sides of a flag"],
  [["--check", "npm", "test", "Add a thing"], '--check would get only "npm"'],
  [["my tasks.md"], "is a file"],
  [["--issue", "1", "--issue", "2"], "only once"],
  [["--dry-run", "clean", "--all"], '--dry-run must come after "clean"'],
  [["--max-cost", "1", "resume"], '--max-cost must come after "resume"'],
])("cst compose %j is refused, not misread", async (words, message) => {
  const w = createWorkspace({ ...BROKEN_PROJECT, "my tasks.md": "- [ ] Add a thing\n" });
  const { exitCode, stderr } = await w.cst(["compose", ...words]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a task may start with any word, once it is in quotes or the composition is named", async () => {
  const w = createWorkspace(BROKEN_PROJECT);
  for (const words of [
    ["full text search is slow"],
    ["-c", "ralph", "full", "text search"],
    ["Fix", "the sum"],
    ["--check", "make", "Fix", "the", "sum"],
    ["--check", "make", "Fix the sum", "--max-cost", "1"],
  ])
    expect((await w.cst(["compose", "--dry-run", ...words])).exitCode).toBe(0);
});

test("what is written as a setting and does nothing is named with its line", async () => {
  const w = createWorkspace({
    ...BROKEN_PROJECT,
    ".cst/config.json": { roles: { reviewer: { tools: ["Bash"] }, coder: { model: "opus" } } },
    ".cst/prompts/developer.md": "---\nname: Mine\ndisallowedTools: Bash\n---\nBuild it.\n",
    ".cst/prompts/reviewer.txt": "Be strict.\n",
    "task.md": "---\ntitle: Sums\nmaxCost: 1\n---\nFix the sum\n",
  });
  const { exitCode, stderr } = await w.cst(["compose", "--dry-run", "--task-file", "task.md"]);
  expect(exitCode).toBe(0);
  expect(stderr).toContain("reviewer.txt is not read");
  expect(stderr).toContain('task.md:3: "maxCost" sets nothing');
  expect(stderr).toContain('developer.md:3: "disallowedTools" has no effect');
  expect(stderr).toContain('config.json:4: "roles.reviewer.tools" cannot give Bash');
  expect(stderr).toContain('config.json:8: "roles.coder" names none of the roles');

  w.write({ ".cst/prompts/audit.md": "# Audit\n\n---\naccess: read\n---\nLook it over.\n" });
  expect(await w.cst(["compose", "--role", "audit", TASK])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('audit.md:4: "access: read" is not in the front matter'),
  });
});

test("a check of several lines fails with any of them", async () => {
  const w = createWorkspace();
  w.write({ "notes.txt": "TODO\n" });
  const verify = async (check) => (await w.cstJson(["verify", "--check", check])).json.outcome;
  expect([await verify("test ! -e notes.txt\ntrue\n"), await verify("false; true\n")]).toEqual([
    "failed",
    "verified",
  ]);
});

test("a check fails though its output is piped on", async () => {
  const w = createWorkspace();
  w.write({ "notes.txt": "TODO\n" });
  const { json } = await w.cstJson(["verify", "--check", "test ! -e notes.txt | tee log"]);
  expect(json.outcome).toBe("failed");
});

test("an approval names a document that is not there to show", async () => {
  const w = createWorkspace({
    ".cst/compositions/ask.yaml": "steps:\n  - approve: Go on?\n    show: [spce.md]\n",
  });
  expect(await w.cst(["compose", "-c", "ask", TASK])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining("spce.md, which no step has written"),
  });
});

test("a protection with Windows's slashes holds, and a mistyped one stops the work", async () => {
  const files = { ...BROKEN_PROJECT, "db/migrations/1.sql": "one\n" };
  const w = createWorkspace({ ...files, ".cst/config.json": { protect: ["db\\migrations\\"] } });
  w.write({ "add.js": FIXED, "db/migrations/1.sql": "two\n" });
  expect(await w.cstJson(["verify", ...CHECK])).toMatchObject({
    exitCode: 1,
    json: { protectedPaths: ["db/migrations/1.sql"] },
  });

  w.commit({ ".cst/config.json": { protect: ["db/{migrations,seeds}/"] } });
  w.write({ "db/migrations/1.sql": "three\n" });
  for (const command of [["verify"], ["compose", TASK], ["doctor"]]) {
    const { exitCode, stdout, stderr } = await w.cst(command);
    expect([exitCode, stdout + stderr]).toEqual([2, expect.stringContaining("config.json:3")]);
  }
});

testConfined(
  "colour codes reach no name, commit or prompt; a later edit of the config is named",
  async () => {
    const w = await scenario({ developer: [[put("add.js", FIXED)]] });
    const { json } = await w.cstJson(["compose", "\x1b[1;31mFix add\x1b[0m so that it adds", ...CHECK]);
    expect(json).toMatchObject({ outcome: "verified", task: TASK });
    expect(json.branch).toMatch(/^cst\/fix-add-so-that/);
    expect(w.git("log", "-1", "--format=%s", json.branch)).toBe(TASK);
    expect(JSON.stringify(w.requests)).not.toContain("[1;31m");

    writeFiles(w.root, { ".cst/config.json": { maxCost: 20 } });
    expect((await w.resume(json.run)).stderr).toContain('config.json:2: this run keeps the "maxCost"');
  },
);

test.runIf(process.platform === "linux")(
  "output that a full disk refuses is an error, with no stack",
  async () => {
    const { exitCode, stderr } = await createWorkspace().cst(["route", TASK], {
      stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
      stdin: undefined,
    });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^error: The result could not be written: ENOSPC.*\nFree some disk space[^\n]*$/);
  },
);

testWith("tmux", "pgrep")("the terminal is put back after Claude Code is killed", async () => {
  const w = await scenario();
  const terminal = openTerminal(w, ["sandbox", "start", "login"]);
  const modes = () => terminal.tmux("display", "-p", "#{mouse_any_flag} #{cursor_flag} #{alternate_on}");
  await terminal.shows("accept edits");
  await vi.waitFor(() => expect(modes()).not.toBe("0 1 0"), { timeout: 30_000 });
  const childOf = (pid) => execaSync("pgrep", ["-o", "-P", pid]).stdout;
  const cst = childOf(terminal.tmux("display", "-p", "#{pane_pid}"));
  process.kill(Number(execaSync("pgrep", ["-x", "-P", cst, "claude"]).stdout), "SIGKILL");
  expect(await terminal.shows("exit ")).toMatch(/exit \d+ icanon/);
  expect(modes()).toBe("0 1 0");
});
