import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, vi } from "vitest";
import { text, tool } from "../../../src/claude/scripted-model.js";
import { agents, CHECK, FIXED, revise, scenario, TASK, write } from "../../helpers/agents.js";
import { testWith } from "../../helpers/programs.js";
import { extraUsageHeaders, relay, subscribe } from "../../helpers/relay.js";
import { openTerminal } from "../../helpers/terminal.js";
import { writeFiles } from "../../helpers/workspace.js";

const test = testWith("tmux");
const own = (steps) => ({ ".cst/compositions/own.yaml": `steps:\n${steps}` });
const shown = async (project) => (await project.cstJson(["compose", "show"])).json;

/** A conversation that writes one file and says so. Unattended sessions play `script`. */
function conversation(path, script = {}) {
  const unattended = agents(script);
  return (request) => {
    if (request.tools.includes("StructuredOutput")) return unattended(request);
    if (request.turn > 0 || !request.tools.includes("Write")) return [text("My part is finished.")];
    return [tool("Write", { file_path: join(request.cwd, path), content: "Agreed." })];
  };
}

test("the stepper runs, skips, goes back, shows the status and quits", async () => {
  const project = await scenario({}, own("  - run: echo 1 >> one\n  - run: touch two\n  - run: touch three"));
  const terminal = openTerminal(project, ["compose", TASK, "-c", "own"]);
  await terminal.shows("Step 1/3");
  await terminal.type("");
  await terminal.shows("going on in");
  await terminal.type("p");
  await terminal.shows("Step 1/3", { times: 2 });
  await terminal.type("n");
  await terminal.shows("Step 2/3", { times: 2 });
  await terminal.type("s");
  await terminal.shows("Step 3/3");
  await terminal.type("?");
  expect(await terminal.shows("▸ 3 touch three")).toContain("- 2 touch two");
  await terminal.type("q");
  await terminal.shows("exit 3 icanon");
  const { branch } = await shown(project);
  expect([project.git("diff", "--name-only", "main", branch), project.git("show", `${branch}:one`)]).toEqual([
    "one",
    "1\n1",
  ]);
});

test("left alone, the stepper goes on by itself; Ctrl-C at a question pauses and restores the terminal", async () => {
  const project = await scenario({}, own("  - run: touch one\n  - approve: Ship it?"));
  const terminal = openTerminal(project, ["compose", TASK, "-c", "own"]);
  await terminal.shows("Step 1/2");
  await terminal.type("");
  await terminal.shows("type what to change");
  await terminal.type("");
  await terminal.shows("type what to change", { times: 2 });
  terminal.tmux("send-keys", "C-c");
  await terminal.shows("exit 130 icanon");
});

test("between rounds, findings are ignored by range", async () => {
  const findings = ["Alpha", "Beta", "Gamma"].map((text) => ({ severity: "must", text }));
  const project = await scenario({
    developer: [write("add.js", FIXED), write("add.js", `// Sums.\n${FIXED}`)],
    reviewer: [[revise(...findings)], []],
  });
  const terminal = openTerminal(project, ["compose", TASK, ...CHECK], { width: 80 });
  expect(await terminal.shows("ignore findings")).toContain("3. [must] Gamma");
  await terminal.type("i 1-2");
  await terminal.shows("ignore findings", { times: 2 });
  await terminal.type("c");
  await terminal.shows("exit 0");
  expect(project.briefs()[1].prompt.match(/Alpha|Beta|Gamma/g)).toEqual(["Gamma"]);
});

test("inside tmux, a role opens the real Claude Code in a side pane, and its cost is counted", async () => {
  const project = await scenario(
    conversation(".cst/work/requirements.md"),
    own("  - role: analyst\n    produces: [requirements.md]\n  - ralph"),
  );
  const terminal = openTerminal(project, ["compose", TASK, "-c", "own", ...CHECK], { panes: true });
  await terminal.shows("Step 1/2");
  await terminal.type("");
  await terminal.shows("My part is finished.", { pane: 1 });
  await terminal.shows("Write .cst/");
  await terminal.type("/exit", 1);
  await terminal.shows("Step 2/2");
  expect((await shown(project)).costUsd).toBeGreaterThan(0);
  await terminal.type("");
  await terminal.shows("exit 0");
  expect((await shown(project)).outcome).toBe("verified");
  expect(project.reviews()[0].prompt).toContain("Agreed.");
});

test("the side pane closes when cst is killed", async () => {
  const project = await scenario(conversation("note.txt"));
  const terminal = openTerminal(project, ["sandbox", "start", "notes", "Take a note"], { panes: true });
  await terminal.shows("My part is finished.", { pane: 1 });
  const shell = terminal.tmux("display", "-p", "-t", ":.0", "#{pane_pid}");
  process.kill(Number((await execa("pgrep", ["-P", shell])).stdout), "SIGKILL");
  await vi.waitFor(() => expect(terminal.tmux("list-panes").split("\n")).toHaveLength(1), 30_000);
  expect(existsSync(join((await shown(project)).worktree, "note.txt"))).toBe(true);
});

test("sandbox start lends the terminal to a guarded Claude Code, and commits its work", async () => {
  const project = await scenario(conversation("note.txt"));
  const terminal = openTerminal(project, ["sandbox", "start", "notes", "Take a note"]);
  await terminal.shows("My part is finished.");
  await terminal.type("/exit");
  await terminal.shows("exit 0 icanon");
  expect(project.git("show", "cst/notes:note.txt")).toBe("Agreed.");
  expect((await project.cst(["sandbox", "audit", "notes", "--all"])).stdout).toContain("note.txt");
});

test("in a conversation, what only hooks wrote is set aside, and the person's and the agent's files stay", async () => {
  const project = await scenario(conversation("note.txt"));
  const on = (...hooks) => [{ hooks: hooks.map((hook) => ({ type: "command", ...hook })) }];
  const hooks = {
    PostToolUse: on(
      { command: "echo used >> tools.log\necho Tidy. >> note.txt" },
      { command: "echo late >> async.log", async: true },
    ),
    SessionEnd: on({ command: "/bin/sh", args: ["-c", "echo end | tee -a end.log tidied.md"] }),
  };
  writeFiles(project.home, { ".claude/settings.json": { hooks } });
  const terminal = openTerminal(project, ["sandbox", "start", "notes", "Take a note"]);
  await terminal.shows("My part is finished.");
  const { worktree } = await shown(project);
  writeFiles(worktree, { "mine.md": "mine\n", "tidied.md": "mine\n" });
  const notes = join(project.root, ".git/cst/runs/notes/hook-notes.json");
  await vi.waitUntil(() => existsSync(notes) && readFileSync(notes, "utf8").includes("tidied.md"), 30_000);
  await terminal.type("/exit");
  await terminal.shows("exit 0");

  expect(project.git("diff", "--name-only", "main", "cst/notes")).toBe("mine.md\nnote.txt\ntidied.md");
  expect((await shown(project)).hookFiles.files.sort()).toEqual(["async.log", "end.log", "tools.log"]);
});

test("a conversation pauses when extra usage begins, and shows the user's status line until then", async () => {
  const project = await scenario(() => [text("An answer.")]);
  subscribe(project);
  let headers = {};
  await relay(project, () => ({ headers }));
  const statusLine = { type: "command", command: "grep -o session_id | sed s/^/my-/" };
  writeFiles(project.home, { ".claude/settings.json": { statusLine } });
  const terminal = openTerminal(project, ["sandbox", "start", "talk", "Say hello"]);
  await terminal.shows("An answer.");
  await terminal.shows("my-session_id");

  headers = extraUsageHeaders(Math.ceil(Date.now() / 1000) + 7200);
  await terminal.type("Again");
  await terminal.shows("exit 3");
  expect(await shown(project)).toMatchObject({ code: "extra-usage", extraUsage: true });
});

test("--skip-sandbox works in the checkout, and makes no branch and no commit", async () => {
  const project = await scenario(conversation("note.txt"));
  const terminal = openTerminal(project, ["compose", TASK, "--role", "developer", "--skip-sandbox"]);
  await terminal.shows("My part is finished.");
  await terminal.type("/exit");
  await terminal.shows("exit 0");
  expect([project.git("status", "--short"), project.git("branch")]).toEqual(["?? note.txt", "* main"]);
});

test("the cost limit follows a conversation through /clear, and ← does not move it out of reach", async () => {
  const project = await scenario(() => [text("An answer.")]);
  const terminal = openTerminal(project, ["sandbox", "start", "talk", "--max-cost", "0.001"]);
  expect(await terminal.shows("accept edits on")).not.toContain("for agents");
  await terminal.type("/clear");
  await terminal.shows("❯ /clear");
  await terminal.type("Hello");
  await terminal.shows("exit 3");
  expect(await shown(project)).toMatchObject({ code: "cost-limit", sessions: { length: 2 } });
});

test("a narrow tmux window is not split, and a wide one lists the side pane's tool calls", async () => {
  for (const width of [60, 100]) {
    const project = await scenario(conversation("notes.md"));
    const terminal = openTerminal(project, ["sandbox", "start", "notes", "Take a note"], {
      panes: true,
      width,
    });
    await terminal.shows(width < 80 ? "My part is finished." : "· Write notes.md");
    expect(terminal.tmux("list-panes").split("\n")).toHaveLength(width < 80 ? 1 : 2);
    await project.cst(["compose", "stop"]);
    await terminal.shows("exit 143");
  }
});
