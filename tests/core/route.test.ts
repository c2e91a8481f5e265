import { expect, test } from "vitest";
import { atLeast, CATEGORIES, COMPLEXITIES, INTENTS, nextTier, route } from "../../src/core/route.js";

test("route is total over 60 cells", () => {
  const cells = CATEGORIES.flatMap((category) =>
    INTENTS.flatMap((intent) => COMPLEXITIES.map((complexity) => ({ category, intent, complexity }))),
  );
  const count = (model) => cells.filter((cell) => route(cell) === model).length;
  expect([cells.length, count("haiku"), count("sonnet"), count("opus")]).toEqual([60, 20, 30, 10]);
});

test.each([
  ["haiku", "sonnet"],
  ["claude-haiku-4-5", "sonnet"],
  ["opus", "opus"],
  ["my-gateway-model", "my-gateway-model"],
])("the floor of sonnet turns %s into %s", (model, expected) => {
  expect(atLeast(model, "sonnet")).toBe(expected);
});

test("the override that names most axes wins, and the later of two equals", () => {
  const cell = { category: "bug", intent: "implement", complexity: "systemic" };
  expect(route(cell, { "bug/*/systemic": "opus", "*/*/*": "haiku" })).toBe("opus");
  expect(route(cell, { "bug/*/*": "opus", "*/implement/*": "haiku" })).toBe("haiku");
  expect(route(cell, { "feature/*/*": "opus" })).toBe("sonnet");
});

test("a model moves up one tier, unless it is the top or unknown", () => {
  const models = ["haiku", "claude-sonnet-4-5", "opus", "my-gateway-model"];
  expect(models.map(nextTier)).toEqual(["sonnet", "opus", undefined, undefined]);
});
