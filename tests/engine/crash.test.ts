import fc from "fast-check";
import { expect, test } from "vitest";
import { Simulation, TURNS } from "../helpers/simulated-run.js";

const STEPS = [
  "ralph",
  "{ralph: {start: review}}",
  "{role: developer}",
  "{role: reviewer}",
  "check",
  "{check: lint}",
  "{run: format}",
  '{run: format, if: "false"}',
  "approve",
  "pr",
];
const steps = fc
  .array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 4 })
  .map((each) => each.join(", "));
// Mostly good work, so that many runs get as far as their last step.
const turns = fc.array(fc.constantFrom(...TURNS, "good", "good", "good"), { minLength: 1, maxLength: 5 });

/** Says yes to everything, and leaves a role's question for later. */
const person = {
  beforeStep: () => "next",
  betweenRounds: () => ({ action: "continue" }),
  approve: () => true,
  answer: () => undefined,
};

test("a crash after any change resumes to the same ending, and no role repeats its work", async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(steps, turns, fc.boolean(), async (steps, turns, flushed) => {
      const whole = new Simulation(steps, turns);
      const ending = await whole.go({ person });
      outcomes.add(ending.outcome);
      const keys = ({ calls }) => calls.map(({ key }) => key);
      for (let crashAfter = 1; crashAfter <= whole.changes; crashAfter++) {
        const cut = new Simulation(steps, turns);
        expect(await cut.go({ person, crashAfter, flushed })).toBeUndefined();
        expect(await cut.go({ person })).toEqual(ending);
        expect([cut.tip, cut.published]).toEqual([whole.tip, whole.published]);
        expect(keys(cut)).toEqual(keys(whole));
        // A step that does not loop runs a failed check again on any resume, as its surroundings may be mended.
        if (ending.code !== "not-approved") expect(cut.verified).toEqual(whole.verified);
      }
    }),
    { seed: 12, numRuns: 150 },
  );
  expect([...outcomes].sort()).toEqual(["blocked", "done", "failed", "verified"]);
});

test("whatever happens between resumes, a run is verified only on the commit that was checked and reviewed", async () => {
  const interruption = fc.record({
    crashAfter: fc.integer({ min: 1, max: 40 }),
    flushed: fc.boolean(),
    edit: fc.constantFrom(undefined, undefined, "good by hand", "stuck by hand", "flawed by hand"),
    message: fc.constantFrom(undefined, undefined, "Try again"),
  });
  let verified = 0;
  await fc.assert(
    fc.asyncProperty(
      steps,
      turns,
      fc.array(interruption, { minLength: 2, maxLength: 6 }),
      async (steps, turns, interruptions) => {
        const run = new Simulation(steps, turns);
        for (const { edit, message, ...crash } of interruptions) {
          run.files = edit ?? run.files;
          const decisions = message ? [{ type: "note-left", text: message }] : [];
          if ((await run.go({ person, decisions, ...crash }))?.outcome !== "verified") continue;
          verified++;
          expect(run.saved.head).toBe(run.tip.commit);
          expect(run.files).toBe(run.tip.tree);
          expect(run.files).not.toMatch(/^(broken|stuck|flawed)/);
          expect(run.verified).toContain(run.tip.commit);
          expect(run.calls.some(({ key }) => key.endsWith(`review ${run.tip.commit}`))).toBe(true);
        }
      },
    ),
    { seed: 12, numRuns: 500 },
  );
  expect(verified).toBeGreaterThan(50);
});
