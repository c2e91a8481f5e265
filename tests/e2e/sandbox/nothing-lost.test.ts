import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import {
  BROKEN_PROJECT,
  bash,
  CHECK,
  FIXED,
  hang,
  put,
  scenario,
  TASK,
  WRONG,
  write,
} from "../../helpers/agents.js";
import { testConfined } from "../../helpers/programs.js";
import { writeFiles } from "../../helpers/workspace.js";

const read = ({ worktree }, path) => readFileSync(join(worktree, path), "utf8");

testConfined("an agent's ignored source is named and archived, apart from its build's output", async () => {
  const scripts = { test: "node --test", build: "mkdir -p build && date > build/bundle.js" };
  const developer = [
    put("scripts/build/release.sh", "ship\n"),
    bash("npm run build 2>&1 | tail -5"),
    put("fixtures/node_modules/dep.js", "1\n"),
    put("add.js", FIXED),
  ];
  const w = await scenario(
    { developer: [developer] },
    { ".gitignore": "build/\n", "package.json": { ...BROKEN_PROJECT["package.json"], scripts } },
  );
  const mine = ["fixtures/node_modules/dep.js", "scripts/build/release.sh"];
  const { json } = await w.compose();
  expect([json.outcome, existsSync(join(json.worktree, "build/bundle.js"))]).toEqual(["verified", true]);
  const { stdout } = await w.cst(["compose", "logs"]);
  for (const path of mine) expect(stdout).toContain(path);
  expect(stdout).toMatch(/Not committed, .*: fixtures.node_modules.dep.js$/m);

  const { json: merge } = await w.cstJson(["sandbox", "merge", json.run]);
  expect([merge.removal.archivedFiles, existsSync(json.worktree)]).toEqual([mine, false]);
});

testConfined("a file that a person saves while an agent is building is archived and named", async () => {
  const build = "mkdir -p out && date > out/bundle.js && until [ -e out/results.csv ]; do sleep 0.05; done";
  const w = await scenario(
    { developer: [[bash("npm run build"), put("add.js", FIXED)]] },
    {
      ".gitignore": "out/\n",
      "package.json": { ...BROKEN_PROJECT["package.json"], scripts: { test: "node --test", build } },
    },
  );
  const running = w.compose();
  const building = () => w.requests.find(({ cwd }) => existsSync(join(cwd, "out/bundle.js")))?.cwd;
  writeFiles(await vi.waitUntil(building, 30_000), { "out/results.csv": "mine" });

  const { stdout } = await w.cst(["sandbox", "merge", (await running).json.run]);
  const [, archive] = /Archived, .*out.results.csv.*\. They are in (.*)/.exec(stdout);
  expect(readFileSync(join(archive, "out/results.csv"), "utf8")).toBe("mine");
});

test("a rewind keeps a person's edits, and takes their commits only by force", async () => {
  const w = await scenario({ developer: [write("add.js", WRONG), write("add.js", FIXED)] });
  const { json: run } = await w.compose();
  const git = (...args) => w.git("-C", run.worktree, ...args);
  const rewind = (...flags) => w.cstJson(["compose", "rewind", "--round", "2", ...flags]);
  const refusal = (text) => ({
    exitCode: 1,
    json: { error: { code: "rewind-has-work", message: expect.stringContaining(text) } },
  });

  writeFiles(run.worktree, { "add.js": `${FIXED}// mine\n` });
  expect(await rewind()).toMatchObject(refusal("add.js"));
  git("commit", "-qa", "--amend", "--no-edit");
  expect(await rewind()).toMatchObject(refusal("add.js"));
  git("reset", "-q", "--hard", run.commit);

  writeFiles(run.worktree, { "notes.txt": "mine", "test/zero.test.js": null });
  expect((await rewind()).json.kept).toEqual(["notes.txt", "test/zero.test.js"]);
  expect([read(run, "add.js"), git("status", "--porcelain")]).toEqual([
    WRONG,
    " D test/zero.test.js\n?? notes.txt",
  ]);
  git("restore", "test");

  // The resume commits the note, which is still the person's.
  expect((await w.resume()).json.outcome).toBe("verified");
  writeFiles(run.worktree, { "own.txt": "mine" });
  git("add", "-A");
  git("commit", "-qm", "My own");
  const tip = git("rev-parse", "HEAD");
  expect(await rewind()).toMatchObject(refusal("My own (own.txt)"));
  expect(git("rev-parse", "HEAD")).toBe(tip);
  git("reset", "-q", "--hard", "HEAD~");
  const start = ["compose", "rewind", "--step", "ralph"];
  expect((await w.cstJson(start)).json).toMatchObject({ commit: null, kept: ["notes.txt"] });

  await w.resume();
  git("cherry-pick", tip);
  const { stdout } = await w.cst([...start, "--force"]);
  const [, ref] = /Set aside in (\S+), though not the run's: the commit \w+ My own \(own.txt\)/.exec(stdout);
  expect([git("show", `${ref}:own.txt`), git("status", "--porcelain")]).toEqual(["mine", ""]);
  expect(existsSync(join(run.worktree, "own.txt"))).toBe(false);
});

test("a rewind archives what only the run's .gitignore hid, so that no resume commits it", async () => {
  const w = await scenario(undefined, {
    ".gitignore": "*.csv\n",
    ".cst/compositions/hide.yaml": "steps:\n  - run: echo .env >> .gitignore\n",
  });
  const { json: run } = await w.compose("-c", "hide");
  writeFiles(run.worktree, { ".env": "MODE=mine", "results.csv": "mine", "notes.txt": "mine" });
  const { json } = await w.cstJson(["compose", "rewind"]);
  expect(json).toMatchObject({ unignored: [".env"], kept: ["notes.txt"] });
  expect(readFileSync(join(json.undoneDocuments, "ignored/.env"), "utf8")).toBe("MODE=mine");
  expect([w.git("-C", run.worktree, "status", "--porcelain"), read(run, "results.csv")]).toEqual([
    "?? notes.txt",
    "mine",
  ]);
});

test("a rewind archives what a clean filter keeps out of the undone commit", async () => {
  const w = await scenario({}, { ".gitattributes": "add.js filter=strip\n" });
  w.git("config", "filter.strip.clean", "sed /result/d");
  const { json } = await w.compose();
  const mine = `${FIXED}// result 42\n`;
  writeFileSync(join(json.worktree, "add.js"), mine);

  const { json: rewound } = await w.cstJson(["compose", "rewind"]);

  expect(rewound.overwritten).toEqual(["add.js"]);
  expect(readFileSync(join(rewound.undoneDocuments, "ignored/add.js"), "utf8")).toBe(mine);
});

test("a rewind names an edit that a resumed turn committed with its own", async () => {
  const stuck = hang();
  const w = await scenario({ developer: [[...write("add.js", FIXED), stuck.reply]] });
  const running = w.cst(["compose", TASK, ...CHECK]);
  await stuck.asked;
  running.kill("SIGINT");
  await running;
  writeFiles((await w.cstJson(["compose", "show"])).json.worktree, { "notes.txt": "mine" });
  expect((await w.resume()).json.outcome).toBe("verified");
  expect((await w.cstJson(["compose", "rewind"])).json.error.message).toContain("edits to notes.txt, which");
});

testConfined(
  "a rewind names a person's edit that was made while the agent worked, and none of the agent's",
  async () => {
    const meanwhile = ({ cwd }) => {
      writeFiles(cwd, { "notes.txt": "mine" });
      return put("add.js", FIXED);
    };
    const w = await scenario({ developer: [[bash("echo 1 > made.txt"), meanwhile]] });
    expect((await w.compose()).json.outcome).toBe("verified");
    expect((await w.cstJson(["compose", "rewind"])).json.error.message).toContain(
      "edits to notes.txt, which",
    );
  },
);

test("a rewind of a killed run tells its edits from a person's, and a later run's commits stop it", async () => {
  const stuck = hang();
  const w = await scenario({ developer: [[...write("add.js", WRONG), stuck.reply], write("add.js", FIXED)] });
  const running = w.cst(["compose", TASK, ...CHECK, "--name", "work"]);
  await stuck.asked;
  running.kill("SIGKILL");
  await running;
  const { json: run } = await w.cstJson(["compose", "show"]);
  writeFiles(run.worktree, { "notes.txt": "mine" });
  expect((await w.cstJson(["compose", "rewind"])).json.kept).toEqual(["notes.txt"]);
  expect(read(run, "add.js")).toBe(BROKEN_PROJECT["add.js"]);

  await w.cstJson(["sandbox", "ralph", "work", TASK, ...CHECK]);
  const { json } = await w.cstJson(["compose", "rewind", "work"]);
  expect([json.error.code, read(run, "add.js")]).toEqual(["rewind-has-work", FIXED]);
});

test("a run that ends before it has spent anything keeps a sandbox that holds files", async () => {
  let files = {};
  const w = await scenario(
    ({ cwd }) => {
      writeFiles(cwd, files);
      return { status: 402, error: { type: "billing_error", message: "Your credit balance is too low." } };
    },
    { ".gitignore": "*.csv\n" },
  );
  expect([(await w.compose()).exitCode, w.git("branch", "--list", "cst/*")]).toEqual([2, ""]);

  for (const name of ["notes.txt", "results.csv"]) {
    files = { [name]: "mine" };
    expect(read((await w.compose()).json, name)).toBe("mine");
  }
});
