import { expect, test } from "vitest";
import { costAt, priceOf } from "../../src/claude/prices.js";

const NONE = { input: 0, output: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0 };

test.each([
  ["claude-fable-5-2", 8, 40, 0.2, 2],
  ["claude-fable-5-1", 10, 50, 0.25, 1],
  ["claude-mythos-5", 10, 50, 1, 1],
  ["claude-opus-5-6[1m]", 4, 20, 0.2, 2],
  ["claude-opus-4-8", 5, 25, 0.5, 2],
  ["us.anthropic.claude-opus-4-6-v1", 5, 25, 0.5, 6],
  ["claude-opus-4-5@20251101", 5, 25, 0.5, 1],
  ["us.anthropic.claude-opus-4-20250514-v1:0", 15, 75, 1.5, 1],
  ["claude-sonnet-5-6", 2, 10, 0.1, 1],
  ["claude-sonnet-5", 2, 10, 0.2, 1],
  ["anthropic/claude-sonnet-4.5", 3, 15, 0.3, 1],
  ["claude-haiku-4-5-20251001", 1, 5, 0.1, 1],
  ["claude-3-5-haiku-latest", 0.8, 4, 0.08, 1],
])("%s has its list price", (model, input, output, cacheRead, fast) => {
  expect(priceOf(model)).toMatchObject({
    input,
    output,
    cacheRead: expect.closeTo(cacheRead, 9),
    cacheWrite5m: input * 1.25,
    cacheWrite1h: input * 2,
    fast,
  });
});

test.each(["claude-opus-4-9", "claude-opus-9", "gpt-5", "constructor", ""])(
  "%j borrows no price",
  (model) => {
    expect(priceOf(model)).toBeUndefined();
  },
);

test("a prompt above 100,000 tokens makes a whole haiku-5-5 request five times dearer", () => {
  const at = (cacheRead) =>
    costAt(priceOf("claude-haiku-5-5"), { ...NONE, input: 1000, output: 1000, cacheRead });
  expect(at(99_000)).toBeCloseTo(0.00159, 10);
  expect(at(100_000)).toBeCloseTo(0.008, 10);
});

test("the user's price wins, the exact name before the family's", () => {
  const prices = {
    "claude-opus-4-6": { input: 1, output: 2 },
    "eu.anthropic.claude-opus-4-6-v1": { input: 7, output: 8 },
  };
  expect(priceOf("us.anthropic.claude-opus-4-6-v1", prices)).toMatchObject({ input: 1, cacheRead: 0.1 });
  expect(priceOf("eu.anthropic.claude-opus-4-6-v1", prices)?.input).toBe(7);
});
