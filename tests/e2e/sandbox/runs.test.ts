import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../../src/platform/repository.js";
import { ownRun } from "../../../src/runs/liveness.js";
import { RunRecorder } from "../../../src/runs/recorder.js";
import { listRuns, loadRun } from "../../../src/runs/store.js";
import { listSandboxes } from "../../../src/workflows/sandboxes/list.js";
import { CHECK, FIXED, hang, scenario, TASK, write } from "../../helpers/agents.js";

async function verifiedRun() {
  const w = await scenario();
  const { json: receipt } = await w.compose("--name", "fix");
  expect(receipt.outcome).toBe("verified");
  const repository = await openRepository(w.root);
  return {
    ...w,
    receipt,
    repository,
    list: async () => (await w.cstJson(["sandbox", "list"])).json,
    clean: (...args) => w.cstJson(["compose", "clean", ...args]),
    /** Stores a later run that is the first one with `changes`. */
    addRun: (changes) =>
      new RunRecorder(repository, {
        ...loadRun(repository, "fix"),
        createdAt: new Date().toISOString(),
        ...changes,
      }).record(),
  };
}

test("verified holds for one commit; the work is merged with its run's checks, and the run archived whole", async () => {
  const w = await verifiedRun();
  const { costUsd, worktree } = w.receipt;
  expect(await w.list()).toMatchObject([{ state: "verified", costUsd, task: TASK }]);
  w.git("-C", worktree, "commit", "-q", "--allow-empty", "-m", "More");
  expect(await w.list()).toMatchObject([{ state: "changed" }]);
  expect((await w.clean("--all")).json).toMatchObject({ runs: [], kept: [{ code: "sandbox-has-work" }] });

  expect((await w.cstJson(["sandbox", "merge", "fix"])).json).toMatchObject({
    outcome: "merged",
    verification: { checks: [{ command: "node --test", exitCode: 0 }] },
  });
  expect(w.read("add.js")).toBe(FIXED);

  const state = w.read(".git/cst/runs/fix/run.json");
  expect((await w.clean("--completed", "--dry-run")).json.runs).toEqual(["fix"]);
  expect((await w.clean("--completed")).json.runs).toEqual(["fix"]);
  expect(w.read(".git/cst/archive/runs/fix/run.json")).toBe(state);
  expect(listRuns(w.repository).runs).toEqual([]);
});

test("cleaning runs keeps a checkout, a shared sandbox with its cost, and one made by hand", async () => {
  const w = await verifiedRun();
  const { costUsd } = w.receipt;
  const { json: mine } = await w.cstJson(["sandbox", "create", "mine"]);
  const inPlace = (id, worktree) => ({ id, inPlace: true, sandbox: { name: id, branch: "main", worktree } });
  w.addRun({ id: "second" });
  w.addRun({ id: "in-mine", sandbox: mine });
  w.addRun(inPlace("in-checkout", w.root));
  w.addRun({ ...inPlace("guest", mine.worktree), ending: undefined });

  const removal = await ownRun(w.repository, "guest", () => w.cst(["sandbox", "remove", "mine", "--force"]));
  expect(removal.stderr).toContain("guest is still working");
  expect((await w.clean("fix")).json).toMatchObject({ runs: ["fix"], removed: [] });
  expect((await w.list())[1]).toMatchObject({ runs: ["second"], costUsd: expect.closeTo(2 * costUsd, 5) });

  expect((await w.clean("--all", "--force")).json).toMatchObject({ removed: [{ name: "fix" }], kept: [] });
  expect(readdirSync(join(w.repository.stateDir, "archive/runs"))).toHaveLength(5);
  expect([existsSync(join(w.root, "add.js")), existsSync(mine.worktree)]).toEqual([true, true]);
});

test("a later run that changes nothing hides no result, and cleaning keeps the run that decides", async () => {
  const w = await verifiedRun();
  const idle = { rounds: [], steps: [] };
  const ended = (outcome) => ({ ending: { outcome, code: outcome, reason: "So it ended." } });
  const state = async () => (await listSandboxes(w.repository)).sandboxes[0].state;

  w.addRun({ id: "analyst", ...idle, ...ended("failed") });
  expect(await state()).toBe("failed");
  w.addRun({ id: "analyst-2", ...idle, ...ended("done") });
  w.addRun({ id: "retro", title: "Look back", composition: "retro", ...idle, ...ended("paused") });
  expect((await w.cstJson(["sandbox", "status"])).json).toMatchObject({
    state: "verified",
    task: TASK,
    lastRun: { run: "fix" },
  });

  w.addRun({ id: "second", ...ended("paused") });
  w.addRun({
    id: "tester",
    rounds: [],
    steps: [{ name: "tester", status: "done", from: "" }],
    ...ended("done"),
  });
  expect(await state()).toBe("paused");
  expect((await w.clean("--stale")).json).toMatchObject({
    runs: ["tester", "retro", "analyst-2", "fix"],
    kept: [{ code: "run-needed" }],
  });
  expect((await w.cstJson(["sandbox", "merge", "fix"])).json.reason).toContain("Run second ended paused");
});

test("a working run's sandbox is left alone; once it is killed, its edits are neither merged nor dropped", async () => {
  const { asked, reply } = hang();
  const w = await scenario({ developer: [[...write("add.js", FIXED), reply]] });
  const running = w.cst(["compose", TASK, ...CHECK, "--name", "fix"]);
  await asked;
  const [{ state, worktree }] = (await w.cstJson(["sandbox", "list"])).json;
  expect(state).toBe("running");
  expect((await w.cstJson(["compose", "clean", "--all", "--force"])).json).toMatchObject({
    runs: [],
    kept: [{ code: "run-live" }],
  });

  running.kill("SIGKILL");
  await running;
  expect(await w.cstJson(["sandbox", "merge", "fix", "--commit"])).toMatchObject({
    exitCode: 4,
    json: { code: "run-unfinished" },
  });
  expect((await w.cstJson(["compose", "clean", "--stale"])).json.kept).toMatchObject([
    { code: "sandbox-has-work" },
  ]);
  expect(readFileSync(join(worktree, "add.js"), "utf8")).toBe(FIXED);
});
