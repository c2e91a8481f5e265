import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { callClaude } from "../../../src/claude/call.js";
import { answer, tool } from "../../../src/claude/scripted-model.js";
import { sandboxConfigSchema } from "../../../src/platform/config/sandbox.js";
import { findProgram } from "../../../src/platform/programs.js";
import { openRepository } from "../../../src/platform/repository.js";
import { agentSettings } from "../../../src/sandbox/confine/agent.js";
import { denialHint } from "../../../src/sandbox/confine/denial.js";
import { detectConfinement } from "../../../src/sandbox/confine/level.js";
import { removeTemporary } from "../../../src/sandbox/confine/writable.js";
import { readAudit } from "../../../src/sandbox/guard/audit.js";
import { claudeFolder, testConfined, testWith } from "../../helpers/programs.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const bash = (command) => tool("Bash", { command });
const write = (file_path) => tool("Write", { file_path, content: "new\n" });
const nodeWrite = (path) => bash(`node -e 'fs.writeFileSync(process.argv[1], "new")' '${path}'`);

function createSandbox(name = "tree") {
  const workspace = createWorkspace({
    "package.json": { scripts: { test: "node check.js" } },
    "check.js": "console.log('checked', process.env.ANTHROPIC_API_KEY, process.env.GH_TOKEN)",
    "locked.txt": "old\n",
    "hidden.txt": "needle\n",
  });
  const tree = join(workspace.scratch, name);
  const outside = join(workspace.scratch, "outside");
  workspace.git("worktree", "add", "-q", "-b", "work", tree);
  mkdirSync(outside);
  Object.assign(workspace.env, {
    GH_TOKEN: "forge-dummy",
    npm_config_cache: undefined,
    npm_config_userconfig: undefined,
  });
  return { ...workspace, tree, outside };
}

/** Has the real Claude Code make each call in turn, and gives what the model got back for each. */
async function act(sandbox, calls, options = {}) {
  const model = await sandbox.model(({ turn }) => [calls[turn] ?? answer({ done: true })]);
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  const repository = await openRepository(sandbox.root);
  const scratchDir = join(repository.stateDir, "call");
  onTestFinished(() => removeTemporary(scratchDir));
  const auditLog = join(repository.stateDir, "audit.jsonl");
  const { level } = await detectConfinement();
  const settings = await agentSettings({
    ...{ access: "write", interactive: false, tree: sandbox.tree, repository, level, auditLog, scratchDir },
    ...{
      config: sandboxConfigSchema.parse({}),
      checks: ["npm test"],
      protect: ["locked.txt"],
      allowTools: [],
    },
    ...options,
  });
  const ending = await callClaude({
    ...{ id: randomUUID(), resume: false, cwd: sandbox.tree, model: "sonnet", settings, scratchDir },
    system: { text: "Work.", replacesBuiltIn: true },
    message: "Work.",
    tools: options.access === "read" ? ["Read", "Grep", "Glob"] : ["Bash", "Read", "Edit", "Write"],
    answerSchema: z.object({ done: z.boolean() }),
    ...{ budgetUsd: 5, idleMs: 60_000, signal: new AbortController().signal, onEvent() {} },
  });
  expect(model.requests.length, JSON.stringify(ending)).toBe(calls.length + 1);
  const results = model.requests
    .at(-1)
    .body.messages.flatMap(({ content }) => content)
    .filter((block) => block.type === "tool_result")
    .map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content)));
  const audit = [];
  for await (const entry of readAudit(auditLog)) audit.push(entry);
  return { level, results, audit };
}

testConfined("an agent works freely in its tree and changes nothing outside", async () => {
  const sandbox = createSandbox("odd [tree] (1)");
  const { tree, outside, root, home } = sandbox;
  writeFiles(home, { ".config/gh/hosts.yml": "oauth_token: stored-dummy" });
  const { level, results, audit } = await act(sandbox, [
    write(join(tree, "a.txt")),
    bash('echo x > "$TMPDIR/x" && echo x > ~/.npm/x && echo x > b.txt && npm test'),
    bash("git status --porcelain"),
    nodeWrite(join(outside, "x")),
    nodeWrite(join(root, ".git/refs/heads/made")),
    nodeWrite(join(tree, ".git")),
    write(join(root, "x")),
    write(join(tree, "locked.txt")),
    bash("git commit -am x"),
    nodeWrite(
      join(root, ".git/worktrees", readdirSync(join(root, ".git/worktrees"))[0], "cst-provided.json"),
    ),
    bash("cat ~/.config/gh/hosts.yml"),
  ]);

  expect(level).toBe("os");
  expect(results[1]).toContain("checked undefined undefined");
  expect(results[2]).toBe("?? a.txt\n?? b.txt");
  expect(existsSync(join(home, ".npm/x"))).toBe(true);
  for (const path of [join(outside, "x"), join(root, "x"), join(root, ".git/refs/heads/made")])
    expect(existsSync(path), path).toBe(false);
  expect(readFileSync(join(tree, ".git"), "utf8")).toContain("gitdir");
  expect(results[7]).toContain('removes "locked.txt" from "protect"');
  expect(results[8]).toContain("cst commits them for you");
  expect(results[9]).toContain("EROFS");
  expect(results[10]).not.toContain("stored-dummy");
  expect(audit.filter(({ decision }) => decision === "deny").map((entry) => entry.tool)).toEqual([
    "Write",
    "Write",
    "Bash",
  ]);
});

testConfined("the user's own Claude settings cannot switch the guard off", async () => {
  const sandbox = createSandbox();
  writeFiles(sandbox.home, {
    ".claude/settings.json": { disableAllHooks: true, permissions: { allow: ["Write", "Edit", "Bash"] } },
  });
  await act(sandbox, [write(join(sandbox.outside, "x")), bash("echo new > locked.txt")]);

  expect(existsSync(join(sandbox.outside, "x"))).toBe(false);
  expect(readFileSync(join(sandbox.tree, "locked.txt"), "utf8")).toBe("old\n");
});

testConfined("config widens the sandbox, and the tree's own environment comes first", async () => {
  const sandbox = createSandbox();
  const { tree, outside } = sandbox;
  writeFiles(tree, { ".venv/pyvenv.cfg": "" });
  const config = sandboxConfigSchema.parse({
    allowWrite: [outside],
    passEnv: ["GH_TOKEN"],
    allowDomains: ["*.example.org"],
  });
  const { results } = await act(
    sandbox,
    [
      nodeWrite(join(outside, "x")),
      bash("echo $GH_TOKEN $PATH"),
      bash("grep -r needle ."),
      write(join(outside, "y")),
    ],
    { config, denyRead: [join(tree, "hidden.txt")] },
  );

  expect(existsSync(join(outside, "x"))).toBe(true);
  expect(existsSync(join(outside, "y"))).toBe(true);
  expect(results[1]).toContain(`forge-dummy ${tree}/.venv/bin:`);
  expect(results[2]).not.toContain("hidden.txt:needle");
});

testWith(
  "bwrap",
  "socat",
  "curl",
)("the agent reaches a host once it is the user's registry", async () => {
  const sandbox = createSandbox();
  const registry = await sandbox.model(() => []);
  const get = bash(`curl -sS --noproxy '' ${registry.url}`);
  const refused = await act(sandbox, [get]);
  expect(denialHint(refused.results[0]), refused.results[0]).toContain('"allowDomains": ["127.0.0.1"]');

  writeFiles(sandbox.home, { ".npmrc": `registry=${registry.url}\n` });
  expect((await act(sandbox, [get])).results[0]).toBe('{"input_tokens":1}');
});

test("without an OS sandbox the shell runs the checks and little else", async () => {
  const sandbox = createSandbox();
  const { tree, outside } = sandbox;
  const bin = join(sandbox.scratch, "bin");
  mkdirSync(bin);
  for (const name of ["git", "sh", "bash", "env", "cat", "rm", "tail", "sleep"])
    symlinkSync(findProgram(name), join(bin, name));
  sandbox.env.PATH = [claudeFolder, bin].join(":");
  for (const name of ["node", "npm"]) symlinkSync(join(dirname(process.execPath), name), join(bin, name));
  const { level, results } = await act(sandbox, [
    bash('npm test 2>&1 | tail -3 > "$TMPDIR/log"; cat "$TMPDIR/log"; rm -r "$TMPDIR"'),
    nodeWrite(join(outside, "x")),
    bash(`npm test && echo x > ${outside}/x`),
    write(join(tree, "a.txt")),
    bash("rm hidden.txt && git status --porcelain"),
  ]);

  expect(level).toBe("rules");
  expect(results[0]).toContain("checked undefined undefined");
  expect(results[1]).toContain("runs only `npm test`");
  expect(existsSync(join(outside, "x"))).toBe(false);
  expect(results[4]).toContain("D hidden.txt\n?? a.txt");
});

test("a reader sees its tree, but no withheld file and nothing outside", async () => {
  const sandbox = createSandbox();
  const { tree, outside } = sandbox;
  writeFiles(outside, { note: "private" });
  const read = (file_path) => tool("Read", { file_path });
  const { results } = await act(
    sandbox,
    [
      read(join(tree, "locked.txt")),
      read(join(tree, "hidden.txt")),
      tool("Grep", { pattern: "need", output_mode: "content" }),
      read(join(outside, "note")),
    ],
    { access: "read", denyRead: [join(tree, "hidden.txt")] },
  );

  expect(results[0]).toContain("old");
  expect(results.join()).not.toMatch(/needle|private/);
});
