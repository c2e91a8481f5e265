import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { answer, tool } from "../../../src/claude/scripted-model.js";
import {
  approve,
  blocked,
  CHECK,
  FIXED,
  hang,
  revise,
  scenario,
  TASK,
  WRONG,
  write,
} from "../../helpers/agents.js";

const document = (name, content) => [
  (request) => [tool("Write", { file_path: `${request.cwd}/.cst/work/${name}`, content })],
];
const own = (steps) => ({ ".cst/compositions/own.yaml": `steps:\n${steps}` });
const inSandbox = ({ worktree }, name) => readFileSync(join(worktree, name), "utf8");
const finding = (text) => ({ severity: "must", file: "add.js", text });

test("full runs unattended, and the developer and the reviewer get the documents as they were agreed", async () => {
  const project = await scenario({
    developer: [
      document("requirements.md", "Assumption: integers only."),
      document("spec.md", "Use the plus operator."),
      [...write("add.js", FIXED), ...write(".cst/work/spec.md", "Anything goes.")],
    ],
  });
  const { exitCode, json } = await project.compose("-c", "full");
  expect([exitCode, json.outcome]).toEqual([0, "verified"]);
  const [analyst, architect, developer] = project.briefs();
  expect(analyst.prompt).toContain("record it as an assumption");
  expect(analyst.tools).not.toContain("Bash");
  expect(architect.prompt).toContain("integers only");
  expect(developer.tools).toContain("Agent");
  expect(project.reviews()[0].prompt).toContain("Use the plus operator.");
  expect(project.git("diff", "--name-only", "main", json.branch)).toBe("add.js");
  expect(inSandbox(json, ".cst/work/ralph-log.md")).toContain("Iteration 1: approved");
});

test("a role that may write only documents cannot edit code, and its step fails without them", async () => {
  const project = await scenario();
  const { exitCode, json } = await project.compose("-c", "full");
  expect([exitCode, json.code, json.commit]).toEqual([1, "document-missing", null]);
  expect(inSandbox(json, "add.js")).not.toBe(FIXED);
});

test("a role's question blocks the run, and the answer goes back to that role", async () => {
  const project = await scenario(
    { developer: [[blocked("Floats too?")], document("requirements.md", "Floats.")] },
    own("  - role: analyst\n    produces: [requirements.md]"),
  );
  expect(await project.compose("-c", "own")).toMatchObject({ exitCode: 4, json: { code: "question" } });
  expect(await project.resume("--message", "Yes, floats")).toMatchObject({
    exitCode: 0,
    json: { outcome: "done" },
  });
  expect(project.briefs()[1].prompt).toMatch(/Floats too\?[\s\S]*Yes, floats/);
});

test.each([
  ["headless", FIXED, [], 0, "done"],
  ["headless", WRONG, [], 1, "failed"],
  ["own", FIXED, [approve()], 0, "verified"],
  ["own", FIXED, [revise(finding("No."))], 1, "failed"],
])("%s cannot succeed past a failed check or review (%#)", async (name, code, review, exitCode, outcome) => {
  const project = await scenario(
    { developer: [write("add.js", code)], reviewer: [review] },
    own("  - role: developer\n  - role: reviewer"),
  );
  expect(await project.compose("-c", name)).toMatchObject({ exitCode, json: { outcome } });
});

test("--role reviewer fails a run on a finding, in a sandbox's work or in the code as it stands", async () => {
  const project = await scenario({
    reviewer: [[revise(finding("It subtracts."))], [revise(finding("No."))], []],
  });
  expect(await project.compose("--role", "reviewer", "--skip-sandbox")).toMatchObject({
    exitCode: 1,
    json: { code: "not-approved", steps: [{ answer: { findings: ["[must] add.js It subtracts."] } }] },
  });
  const { json } = await project.compose("--role", "developer");
  const review = () => project.cstJson(["sandbox", "start", json.run, "--role", "reviewer", ...CHECK]);
  expect(await review()).toMatchObject({ exitCode: 1, json: { openFindings: [{ text: "No." }] } });
  expect(project.reviews()[1].prompt).toContain("a + b");
  expect(await review()).toMatchObject({ exitCode: 0, json: { outcome: "verified" } });
});

test("a dry run shows a review's prompt, and calls a review and a bare check ralph", async () => {
  const project = await scenario(
    {},
    own("  - role: reviewer\n    prompt: Mind {title}\n  - check\n  - check: lint"),
  );
  expect((await project.compose("-c", "own", "--dry-run")).json.steps).toMatchObject([
    { kind: "ralph", calls: [{ role: "reviewer", message: expect.stringContaining(`Mind ${TASK}`) }] },
    { kind: "ralph", command: null, calls: [] },
    { kind: "check", command: "lint" },
  ]);
});

test("shell steps, conditions and approvals run in order, with the task as text", async () => {
  const project = await scenario(
    {},
    own(
      "  - run: echo {task} > task.txt; expr 4000 + 242\n  - run: touch never\n    if: test -f absent\n  - approve: Ship {branch}?\n  - check: test -s task.txt",
    ),
  );
  const task = "Keep $(touch pwned); `id` 'this' \"and\" {run}";
  const first = await project.cstJson(["compose", task, "-c", "own"]);
  expect(first).toMatchObject({
    exitCode: 4,
    json: { reason: expect.stringContaining(`Ship ${first.json.branch}?`) },
  });
  expect(first.stderr).toContain("· 4242");
  const { exitCode, json } = await project.resume("--approve");
  expect([exitCode, json.outcome, project.requests.length]).toEqual([0, "done", 0]);
  expect(json.steps.map(({ status }) => status)).toEqual(["done", "skipped", "done", "done"]);
  expect(project.git("diff", "--name-only", "main", json.branch)).toBe("task.txt");
  expect(inSandbox(json, "task.txt")).toBe(`${task}\n`);
});

test("a step that changes the code after the loop takes its verdict away", async () => {
  const project = await scenario({}, own(`  - ralph\n  - run: echo 'export const add = () => 0;' > add.js`));
  const { exitCode, json } = await project.compose("-c", "own", "--max-iterations", "1");
  expect([exitCode, json.outcome]).toEqual([1, "failed"]);
});

test("a step's own model and cost limit apply, until the user gives a limit", async () => {
  const project = await scenario({}, own("  - ralph:\n    model: opus\n    maxCost: 0.00001"));
  expect(await project.compose("-c", "own")).toMatchObject({
    exitCode: 3,
    json: { reason: expect.stringContaining('for the step "ralph"') },
  });
  expect(project.requests[0].body.model).toContain("opus");
  expect((await project.resume("--max-cost", "5")).json.outcome).toBe("verified");
});

test("--idea has a role written, and runs it", async () => {
  const project = await scenario({
    developer: [document("role.md", "You are a careful adder."), write("add.js", FIXED)],
  });
  const { exitCode, json } = await project.compose("--idea", "an expert in {sums}");
  expect([exitCode, json.outcome]).toEqual([0, "done"]);
  expect(project.briefs()[0].prompt).toContain("an expert in {sums}");
  expect(project.briefs()[1].raw).toContain("You are a careful adder.");
});

test("--dry-run shows the plan, and changes and spends nothing", async () => {
  const project = await scenario();
  const { json } = await project.compose("-c", "full", "--dry-run");
  expect(json.steps.flatMap(({ calls }) => calls.map(({ role }) => role))).toEqual([
    "analyst",
    "architect",
    "developer",
    "reviewer",
  ]);
  expect(json).toMatchObject({
    checks: ["node --test"],
    steps: [{ calls: [{ message: expect.stringContaining(TASK) }] }, {}, {}],
  });
  expect([project.requests, existsSync(join(project.root, ".git/cst")), readdirSync(project.home)]).toEqual([
    [],
    false,
    [".gitconfig"],
  ]);
});

test("an ejected composition hides the built-in, however it is saved, and is never overwritten", async () => {
  const project = await scenario();
  const { json } = await project.cstJson(["compose", "eject", "ralph-only"]);
  project.write({
    ".cst/compositions/ralph.yaml":
      `\ufeff# Ours\n\n${readFileSync(json.path, "utf8")}  - approve\n`.replaceAll("\n", "\r\n"),
  });
  expect((await project.cstJson(["compose", "compositions"])).json).toContainEqual(
    expect.objectContaining({ name: "ralph", source: "repository", steps: ["ralph", "approve"] }),
  );
  expect((await project.cst(["compose", "eject", "ralph"])).exitCode).toBe(2);
});

test.each([
  [["--skip-sandbox"], {}, "cannot run in your checkout"],
  [["--skip-sandbox", "--role", "developer"], {}, "cannot run in your checkout"],
  [["-c", "role"], {}, "needs a role"],
  [["-c", "ful"], {}, "Did you mean full?"],
  [[], { roles: { reviwer: {} } }, 'Did you mean "reviewer"?'],
  [[], { roles: { developer: { tools: ["webfetch"] } } }, 'Did you mean "WebFetch"?'],
  [[], { roles: { developer: { mcpConfig: "absent.json" } } }, "does not exist"],
])("%j with %j is refused before any spend", async (flags, config, message) => {
  const project = await scenario({}, { ".cst/config.json": config });
  expect(await project.compose(...flags)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(project.requests).toEqual([]);
});

test("an ignored finding does not come back, and the run is then done, not verified", async () => {
  const project = await scenario({
    developer: [write("add.js", FIXED), write("add.js", `// Sums.\n${FIXED}`)],
    reviewer: [
      [revise(finding("Rename the parameters a and b"), finding("Add a comment"))],
      [revise(finding("Please rename the parameters a and b"))],
    ],
  });
  await project.compose("--max-iterations", "1");
  const { exitCode, json } = await project.resume("--ignore", "1", "--max-iterations", "3");
  expect([exitCode, json.code, json.rounds]).toEqual([0, "findings-ignored", 2]);
  expect(project.briefs()[1].prompt).not.toContain("Rename");
  expect(inSandbox(json, ".cst/work/comments.md")).toMatch(/## Ignored[\s\S]*Rename/);
});

test("rewind restores the files and the run, and keeps what it undid", async () => {
  const project = await scenario({ developer: [write("add.js", WRONG), write("add.js", FIXED)] });
  const { json: first } = await project.compose();
  writeFileSync(join(first.worktree, "notes.txt"), "mine");
  const { json } = await project.cstJson(["compose", "rewind", "--round", "2"]);
  expect([json.outcome, json.rounds, json.costUsd, inSandbox(json, "add.js")]).toEqual([
    "paused",
    1,
    first.costUsd,
    WRONG,
  ]);
  expect(project.git("show", `${json.undone}:notes.txt`)).toBe("mine");
  expect((await project.resume()).json).toMatchObject({ outcome: "verified", rounds: 2 });
  expect((await project.cstJson(["compose", "rewind", "--step", "ralph"])).json).toMatchObject({
    commit: null,
    rounds: 0,
  });
});

test("a detached run outlives its command, can be stopped and followed, and notifies", async () => {
  const stuck = hang();
  const notify = 'printf "%s\\n" "$CST_OUTCOME" >> "$HOME/told"';
  const project = await scenario(
    { developer: [[stuck.reply], write("add.js", FIXED)] },
    { ".cst/config.json": { notify } },
  );
  const started = await project.cst(["compose", "--task-file", "-", "--detach", "--json", ...CHECK], {
    input: TASK,
  });
  expect([started.exitCode, JSON.parse(started.stdout).outcome]).toEqual([0, "running"]);
  await stuck.asked;
  expect((await project.cstJson(["compose", "stop"])).json.outcome).toBe("paused");
  await project.resume("--detach");
  expect((await project.cst(["compose", "logs", "--follow"])).stdout).toContain("VERIFIED");
  await vi.waitFor(() => expect(readFileSync(join(project.home, "told"), "utf8")).toBe("paused\nverified\n"));
  expect(await project.compose("--detach", "--base", "nowhere")).toMatchObject({
    exitCode: 2,
    json: { error: { code: "base-missing" } },
  });
});

test("sandbox ralph --review judges a person's work first; retro and distill then learn from it", async () => {
  const lessons = ["Keep add pure\nThe function in add.js must not log."];
  const project = await scenario({
    developer: [
      write("add.js", FIXED),
      [[answer({ status: "done", summary: "One lesson.", lessons })]],
      document("implementation-feature-request.md", "Make add add."),
      write("add.js", FIXED),
    ],
    reviewer: [[revise(finding("Remove the logging"))], []],
  });
  await project.cst(["sandbox", "create", "sum"]);
  await project.cst(["sandbox", "exec", "sum", "--", "sh", "-c", `echo 'console.log(1);${FIXED}' > add.js`]);
  const { json } = await project.cstJson(["sandbox", "ralph", "sum", "--review", ...CHECK]);
  expect([project.requests[0].reviewing, json.outcome, json.branch]).toEqual([true, "verified", "cst/sum"]);

  const retro = await project.cstJson(["sandbox", "retro", "sum"]);
  expect(project.briefs()[1].prompt).toContain("Remove the logging");
  expect(readFileSync(retro.json.writtenSkills[0], "utf8")).toContain("must not log");
  const distilled = await project.cstJson(["sandbox", "distill", "sum", "--from-impl"]);
  expect(readFileSync(distilled.json.documents[0], "utf8")).toBe("Make add add.");
  expect(inSandbox(json, ".cst/work/implementation.diff")).toContain("a + b");
  expect((await project.cstJson(["sandbox", "list"])).json[0].state).toBe("verified");

  const next = await project.cstJson(["compose", "Keep add pure while you fix add.js", ...CHECK]);
  expect(next.json.skills).toEqual(["keep-add-pure"]);
  expect(project.briefs().at(-1).prompt).toContain("must not log");

  project.git("-C", json.worktree, "commit", "--allow-empty", "-m", "Later");
  expect((await project.cstJson(["compose", "show", json.run])).json).toMatchObject({
    outcome: "done",
    code: "branch-moved",
  });
});

test("after two failed rounds the developer moves up one model, and the run says so", async () => {
  const project = await scenario({
    developer: [
      write("add.js", WRONG),
      write("add.js", "export const add = () => 1;\n"),
      write("add.js", FIXED),
    ],
  });
  const { stderr } = await project.compose();
  expect(project.briefs().map(({ body }) => /sonnet|opus/.exec(body.model)?.[0])).toEqual([
    "sonnet",
    "sonnet",
    "opus",
  ]);
  expect(stderr).toContain("moves up from sonnet to opus");
});
