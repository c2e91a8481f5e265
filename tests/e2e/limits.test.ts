import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSecretFiles } from "../../src/privacy/secrets/env-files.js";
import { projectRoot } from "../helpers/programs.js";
import { createWorkspace } from "../helpers/workspace.js";

const MB = 2 ** 20;
const over = (megabytes) => "#".repeat(megabytes * MB + 1);
const DRY_RUN = ["compose", "Add CSV export", "--check", "true", "--dry-run"];
const BATCH = ["compose", "--check", "true", "--dry-run", "--batch"];

/** For each limit: the page that states it, its figure, the files that pass it, and a command that reads them. */
const LIMITS = [
  ["a task file", "runs", "2 MB", () => ({ "t.md": over(2) }), ["compose", "--task-file", "t.md"]],
  ["a time limit", "runs", "24 days", () => ({}), [...DRY_RUN, "--max-time", "25d"]],
  ["CLAUDE.md", "runs", "1 MB", () => ({ "CLAUDE.md": over(1) }), DRY_RUN],
  ["a batch file", "batches", "2 MB", () => ({ "b.md": over(2) }), [...BATCH, "b.md"]],
  [
    "a batch's tasks",
    "batches",
    "1,000",
    () => ({ "b.md": "- [ ] Fix it\n".repeat(1001) }),
    [...BATCH, "b.md"],
  ],
  ["a batch's jobs", "batches", "64", () => ({}), [...BATCH, "b.md", "--jobs", "65"]],
  ["a receipt file", "ci", "64 MB", () => ({ "r.json": over(64) }), ["compose", "join", "r.json"]],
  ["config", "configuration", "1 MB", () => ({ ".cst/config.json": over(1) }), DRY_RUN],
  ["a composition", "compositions", "1 MB", () => ({ "c.yaml": over(1) }), [...DRY_RUN, "-c", "c.yaml"]],
  [
    "its steps",
    "compositions",
    "200",
    () => ({ "c.yaml": `steps:\n${"- run: ls\n".repeat(201)}` }),
    [...DRY_RUN, "-c", "c.yaml"],
  ],
  ["a role", "compositions", "1 MB", () => ({ ".cst/prompts/reviewer.md": over(1) }), DRY_RUN],
  ["a handoff", "handoff", "1 MB", () => ({ ".cst/work/handoff.md": over(1) }), ["handoff", "save"]],
  [
    "a new handoff",
    "handoff",
    "0.5 MB",
    () => ({ "t.md": over(0.5) }),
    ["handoff", "flow", "--task-file", "t.md"],
  ],
  ["a skill", "skills", "1 MB", () => ({ "s.md": over(1) }), ["skills", "add", "--from", "s.md"]],
  ["an endless skill", "skills", "1 MB", () => ({}), ["skills", "add", "--from", "/dev/zero"]],
  ["the scaffold", "setup", "1 MB", () => ({ ".cst/scaffold.md": over(1) }), DRY_RUN],
  ["a note", "setup", "1 MB", () => ({ ".cst/knowledge/n.md": over(1) }), ["init"]],
  ["a manifest", "verified", "16 MB", () => ({ "package.json": over(16) }), ["init"]],
  ["a term", "privacy", "200 characters", () => ({}), ["privacy", "add", "x".repeat(201)]],
  ["a preview", "privacy", "32 MB", () => ({ "p.txt": over(32) }), ["privacy", "preview", "p.txt"]],
  ["a search", "explore", "1,000 characters", () => ({}), ["explore", "search", "x".repeat(1001)]],
];

test.each(LIMITS)(
  "%s is refused past the limit that docs/%s.md states: %s",
  async (_, page, figure, files, args) => {
    const w = createWorkspace();
    w.write(files());
    const { exitCode, json } = await w.cstJson(args);
    expect({ exitCode, message: json.error?.message + json.error?.hint }).toEqual({
      exitCode: 2,
      message: expect.stringMatching(figure.replace(",", ",?")),
    });
    const text = readFileSync(join(projectRoot, `docs/${page}.md`), "utf8");
    expect(text.includes(figure), "the page states it").toBe(true);
  },
);

test("an import skips a file past 16 MB, and says so", async () => {
  const w = createWorkspace();
  w.write({ ".claude/.skill-state/config.json": over(16) });
  const { exitCode, all } = await w.cst(["init", "--import"], { all: true });
  expect({ exitCode, all }).toEqual({ exitCode: 1, all: expect.stringMatching(/limit\s+of\s+16\s+MB/) });
});

test("an env file past 1 MB is withheld from the agent", () => {
  const w = createWorkspace({ ".env": over(1) });
  expect(readSecretFiles([join(w.root, ".env")]).opaque).toEqual([join(w.root, ".env")]);
});

test("a scan leaves out a source file past 1 MB", async () => {
  const w = createWorkspace({
    "a.ts": "class FalconLedger {}\n",
    "b.ts": `class OspreyLedger {}\n${"//\n".repeat(MB / 2)}`,
  });
  const { stdout } = await w.cst(["privacy", "scan"]);
  expect(stdout.match(/\w+Ledger/g)).toEqual(["FalconLedger"]);
});

test("a saved run past 2 GB is refused unread", async () => {
  const w = createWorkspace();
  w.write({ "r.bundle": "" });
  truncateSync(join(w.root, "r.bundle"), 2048 * MB + 1);
  expect((await w.cstJson(["compose", "load", "r.bundle"])).json.error.code).toBe("too-large");
});
