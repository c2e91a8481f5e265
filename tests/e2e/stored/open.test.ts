import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readHandoff } from "../../../src/handoff/read.js";
import { openRepository } from "../../../src/platform/repository.js";
import { lastRemoval } from "../../../src/sandbox/record.js";
import { recallPublication } from "../../../src/workflows/publish/record.js";
import { agents, FIXED, WRONG } from "../../helpers/agents.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";
import { answerTo, CLAUDE_FOLDER, SAMPLES, unpack } from "./sample.js";

// A failure here means that an upgrade would lose what users have on disk. Fix the reader, not the sample.
describe.each(readdirSync(SAMPLES))("the files of sample %s", (name) => {
  function restored() {
    const w = createWorkspace(null);
    return { ...w, answers: unpack(w, join(SAMPLES, name)) };
  }

  test("give the answers that they gave when they were written", async () => {
    const w = restored();
    w.env.CLAUDE_CONFIG_DIR = CLAUDE_FOLDER;
    for (const [command, answer] of Object.entries(w.answers))
      expect(await answerTo(w, command), command).toMatchObject(answer);
  });

  test("keep the handoffs, the pull request, the archives and the logs", async () => {
    const w = restored();
    const repository = await openRepository(w.root);
    expect(readHandoff(w.root).sections).toMatchObject({
      bug: "add subtracts",
      mustNotTouch: "- `package.json`",
    });
    await w.cst(["handoff", "archives", "the-cafe", "--restore"]);
    expect(readHandoff(w.root).sections).toMatchObject({ bug: "The café total is off", files: "- `add.js`" });

    expect(recallPublication(repository, "published")).toMatchObject({
      number: 101,
      branch: "cst/published",
    });
    expect(lastRemoval(repository, "rewound")).toBeDefined();
    expect(w.git("show", `${w.git("for-each-ref", "--format=%(refname)", "refs/cst/undone")}:add.js`)).toBe(
      WRONG.trim(),
    );

    const { stdout } = await w.cst(["doctor", "--report"]);
    expect(stdout).toMatch(/sandbox status.*sandbox-missing|sandbox-missing.*sandbox status/);
    expect(stdout).toContain("compose rewind");
  });

  test("remember what was imported, and which tasks of a batch are finished", async () => {
    const w = restored();
    await w.cst(["init", "--import", "--no-link"]);
    expect(await answerTo(w, "config get adoOrg")).toMatchObject({ source: "default" });
    expect(await answerTo(w, "compose --batch ../tasks.yaml")).toMatchObject([
      { run: "batched", outcome: "verified" },
    ]);
  });

  test("include a saved run that can be loaded", async () => {
    const w = restored();
    await w.cst(["compose", "load", "../saved/travelling.bundle", "--trust"]);
    const receipt = await answerTo(w, "compose show travelling");
    expect(receipt).toMatchObject({ outcome: "done", task: "Make add agree with its tests", rounds: 1 });
    expect(readFileSync(join(receipt.worktree, "add.js"), "utf8")).toBe(FIXED);
  });

  test("let the unfinished run go on, with what was written into its handoff", async () => {
    const w = restored();
    const { requests } = await w.model(agents());
    const { worktree, costUsd } = w.answers["compose list"].find(({ run }) => run === "asking");
    const handoff = ".cst/work/handoff.md";
    writeFiles(worktree, { [handoff]: `${readFileSync(join(worktree, handoff))}\nIt should add.\n` });

    const receipt = await answerTo(w, "compose resume asking");
    expect(receipt).toMatchObject({ outcome: "verified", rounds: 2, skills: ["signs"] });
    expect(receipt.costUsd).toBeGreaterThan(costUsd);
    expect(w.git("show", "cst/asking:add.js")).toBe(FIXED.trim());
    for (const said of [
      "Fix add so that it adds",
      "Mind the sign",
      "Should it add or multiply?",
      "It should add.",
    ])
      expect(requests[0].raw).toContain(said);
  });
});
