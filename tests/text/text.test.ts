import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDuration } from "../../src/text/duration.js";
import { fenced, splitFrontMatter } from "../../src/text/markdown.js";
import { pickByPrefix } from "../../src/text/pick-by-prefix.js";
import { clip, slugify } from "../../src/text/text.js";

const anyText = fc.string({ unit: "grapheme", maxLength: 120 });

test("a slug is always safe as a branch and a path", () => {
  fc.assert(
    fc.property(
      anyText,
      (text) => void expect(slugify(text, 20)).toMatch(/^(?=.{0,20}$)([a-z0-9]+(-[a-z0-9]+)*)?$/),
    ),
  );
  expect(slugify("Fix the café's rounding of totals", 24)).toBe("fix-the-cafe-s-rounding");
});

test("clipping never splits a character", () => {
  fc.assert(
    fc.property(
      anyText,
      fc.integer({ min: 1, max: 30 }),
      (text, limit) => clip(text, limit).isWellFormed() && clip(text, limit).length <= limit,
    ),
  );
});

test("text cannot close its own fence", () => {
  expect(fenced("a\n````\nb")).toBe("`````\na\n````\nb\n`````");
});

test.each([
  ["90s", 90_000],
  ["1h30m", 5_400_000],
  ["1.5 Hours", 5_400_000],
  ["90", undefined],
  ["1h30", undefined],
  ["-5m", undefined],
  ["5 parsecs", undefined],
  ["1y", undefined],
])("the duration %s is %s ms", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test("front matter is optional, and prose between rules is not front matter", () => {
  expect(splitFrontMatter("\n---\na: 1\n---\nBody")).toEqual({ frontMatter: "\n\na: 1\n", body: "Body" });
  expect(splitFrontMatter("---\nJust prose.\n---\nMore").frontMatter).toBe("");
});

test("a name matches whole, by a unique prefix or by a unique suffix", () => {
  const pick = (query) => pickByPrefix(query, ["fix", "fix-2", "feat-9c1d"], "run", "cst compose list");
  expect(["fix", "fe", "9c1d"].map(pick)).toEqual(["fix", "feat-9c1d", "feat-9c1d"]);
  expect(() => pick("f")).toThrow(/more than one/);
  expect(() => pick("")).toThrow(/No run/);
});
