import { expect, test } from "vitest";
import { runSchema } from "../../src/runs/schema.js";

test("a stored ending keeps a code that this version does not know", () => {
  const ending = { outcome: "failed", code: "from-another-version", reason: "It failed." };
  expect(runSchema.shape.ending.parse(ending)).toEqual(ending);
});
