import { expect, test } from "vitest";
import { Simulation } from "../../helpers/simulated-run.js";

const results = ({ saved }) => saved.rounds.map(({ result }) => result);
const message = (text) => ({ decisions: [{ type: "note-left", text }] });

test.each([
  [["good"], "verified", ["approved"]],
  [["broken", "flawed", "good"], "verified", ["checks-failed", "revise", "approved"]],
  [["broken"], "round-limit", Array(4).fill("checks-failed")],
  [["stuck"], "stalled", Array(3).fill("checks-failed")],
  [["flawed", "idle"], "stalled", ["revise", "stalled"]],
  [["idle"], "no-change", ["stalled"]],
  [["ask"], "question", ["question"]],
])("the turns %j end the loop as %s", async (turns, code, rounds) => {
  const run = new Simulation("ralph", turns);
  expect([(await run.go()).code, results(run)]).toEqual([code, rounds]);
});

test("a round that passes saves the run only where it has learnt something", async () => {
  const run = new Simulation("ralph");
  await run.go();
  // Started, step begun, report, checks, review, result, step done.
  expect(run.saves).toBe(7);
});

test("a message buys one round beyond the limit, and the developer gets it", async () => {
  const run = new Simulation("{ralph: null, maxIterations: 1}", ["broken", "good"]);
  expect((await run.go()).code).toBe("round-limit");
  expect((await run.go()).code).toBe("round-limit");
  expect((await run.go(message("Use a plus"))).code).toBe("verified");
  expect(run.calls[1].message).toContain("Use a plus");
  expect(run.saved.note).toBeUndefined();
});

test("a finished run resumes for nothing, unless its branch was edited", async () => {
  const run = new Simulation("ralph, pr");
  await run.go();
  expect([(await run.go()).code, run.calls.length]).toEqual(["verified", 2]);
  run.files = "good by hand";
  await run.go();
  expect(run.saved.rounds.at(-1)).toMatchObject({ author: "person", result: "approved" });
  expect(run.published.at(-1)).toBe(run.tip.commit);
});

test("a round that was approved before cst had one of its gates is verified again, with no new review", async () => {
  const run = new Simulation("ralph");
  await run.go();
  const [round] = run.saved.rounds;
  run.saved = { ...run.saved, ending: undefined, rounds: [{ ...round, verification: undefined }] };
  expect([(await run.go()).code, run.verified.length, run.calls.length]).toEqual(["verified", 2, 2]);
});

test("ignoring the findings that a run stalled over finishes it, but not as verified", async () => {
  const run = new Simulation("ralph", ["flawed", "idle"]);
  await run.go();
  const { findings } = run.saved.rounds[0].review;
  const { code } = await run.go({ decisions: [{ type: "findings-ignored", number: 1, findings }] });
  expect([code, run.calls.length]).toEqual(["findings-ignored", 3]);
});

test("a request for changes goes back to the last author, and the steps after it run again", async () => {
  const run = new Simulation("{role: developer}, {run: format}, approve");
  expect((await run.go()).code).toBe("approval");
  expect((await run.go(message("Rename it"))).code).toBe("approval");
  expect(run.calls[1].message).toMatch(/You said: good\s+The user says: Rename it/);
  expect(run.tip.tree).toBe("good-1 formatted");
});

test("a review step gives the reviewer its prompt, and calls the developer only when the user asks", async () => {
  const run = new Simulation('{role: developer}, {role: reviewer, prompt: "Mind the locks in {branch}"}', [
    "flawed",
    "good",
  ]);
  expect([(await run.go()).code, run.calls.length]).toEqual(["not-approved", 2]);
  expect(run.calls[1].message).toContain("Mind the locks in cst/fix");
  expect((await run.go(message("Mend it"))).code).toBe("verified");
});

test("every review step judges the branch again after a later step has changed it", async () => {
  const run = new Simulation("{role: developer}, {role: reviewer}, {role: reviewer}, {run: format}");
  expect((await run.go()).code).toBe("verified");
  const onTip = run.saved.rounds.filter(({ commit, review }) => commit === run.tip.commit && review);
  expect(onTip.map(({ step }) => step).sort()).toEqual([1, 2]);
});
