import { expect, test } from "vitest";
import { nextStep } from "../../src/cli/compose/batch/summary.js";

test.each([
  ["cost-limit", true, "the same command with --max-cost 20;"],
  ["cost-limit", undefined, "resume this task"],
  ["time-limit", true, "the same command;"],
  ["time-limit", undefined, "resume this task"],
])("the next step after %s, with batchLimit %s, does not depend on its wording", (code, batchLimit, next) => {
  const receipt = {
    outcome: "paused",
    code,
    batchLimit,
    reason: "A limit was reached.",
    next: "resume this task",
  };
  expect(nextStep({ wholeUsd: 10 }, [receipt])).toContain(next);
});
