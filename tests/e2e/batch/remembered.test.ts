import { expect, test } from "vitest";
import { batchScenario, named, outcomes } from "./support.js";

test("a remembered result counts only while its work is in the base or on its branch", async () => {
  const w = await batchScenario({ "tasks.json": named({ a: [], b: ["a"] }) });
  const start = w.git("rev-parse", "HEAD");
  const planned = async () => (await w.batch("--dry-run")).json.map(({ action }) => action);
  const shown = async (run) => (await w.cstJson(["compose", "show", run])).json.code;
  await w.batch();
  for (const name of ["a", "b"]) await w.cst(["sandbox", "merge", name, "--squash"]);
  expect(await planned()).toEqual(["skip", "skip"]);
  expect(await shown("b")).toBe("verified");

  w.git("switch", "-qc", "release", start);
  const { exitCode, json: again } = await w.batch();
  expect([exitCode, ...outcomes(again)]).toEqual([0, "verified", "verified"]);
  expect(again.map(({ branch }) => w.notesAt(branch))).toEqual([["a"], ["a", "b"]]);
  expect(await planned()).toEqual(["skip", "skip"]);

  w.git("-C", again[1].worktree, "commit", "-q", "--allow-empty", "-m", "Later");
  expect(await planned()).toEqual(["skip", "resume"]);
  expect((await w.batch()).json[1]).toMatchObject({
    outcome: "verified",
    commit: w.git("rev-parse", again[1].branch),
  });

  for (const { run } of again) await w.cst(["sandbox", "remove", run, "--force"]);
  expect(await planned()).toEqual(["start", "start"]);
  w.git("switch", "-q", "main");
  expect(await planned()).toEqual(["skip", "skip"]);
  w.git("reset", "-q", "--hard", "HEAD~1");
  expect(await planned()).toEqual(["skip", "start"]);
  expect(await shown("b")).toBe("branch-gone");
});

test("work that was merged and then reverted is done again, though its branch is still there", async () => {
  const w = await batchScenario({ "tasks.json": named({ a: [], b: [] }) });
  const planned = async () => (await w.batch("--dry-run")).json.map(({ action }) => action);
  await w.batch();
  await w.cst(["sandbox", "merge", "a", "--keep"]);
  const merged = w.git("rev-parse", "HEAD");
  await w.cst(["sandbox", "merge", "b", "--squash"]);
  w.git("revert", "--no-edit", "HEAD", merged);
  expect(await planned()).toEqual(["start", "start"]);
  expect((await w.cstJson(["compose", "show", "b"])).json.code).toBe("branch-gone");

  const { json: again } = await w.batch();
  expect(outcomes(again)).toEqual(["verified", "verified"]);
  expect(again.map(({ branch }) => w.notesAt(branch))).toEqual([["a"], ["b"]]);
  expect(await planned()).toEqual(["skip", "skip"]);
});
