import fc from "fast-check";
import { expect, test } from "vitest";
import { fitList, fitPatches } from "../../../src/engine/rounds/fit-change.js";

test("the diff is bounded, and a short source patch is whole whatever else changed", () => {
  const patches = fc.array(
    fc.integer({ min: 100, max: 300_000 }).map((size) => "x".repeat(size)),
    { maxLength: 40, size: "max" },
  );
  fc.assert(
    fc.property(patches, patches, patches, (source, other, data) => {
      const { text } = fitPatches([[...source, "the fix\n"], other, data]);
      return text.length <= 100_000 && text.includes("the fix\n");
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("files beyond the list's room are counted by folder", () => {
  const paths = ["sum.js", ...Array.from({ length: 50_000 }, (_, at) => `data/${at % 2}/${at}.csv`)];
  const { text, complete } = fitList(paths.map((path) => ({ path, line: path })));
  const lines = text.split("\n");
  const counted = lines
    .slice(-2)
    .map((line) => Number(/^([\d,]+) more files in data\/\d\/$/.exec(line)[1].replace(",", "")));
  expect([complete, lines[0], lines.length - 2 + counted[0] + counted[1]]).toEqual([false, "sum.js", 50_001]);
  expect(text.length).toBeLessThan(31_000);
});
