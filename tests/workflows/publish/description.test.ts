import fc from "fast-check";
import { expect, test } from "vitest";
import { inert } from "../../../src/forges/inert.js";
import { markerFor, renderDescription, textAround } from "../../../src/workflows/publish/description.js";

const marker = markerFor({ task: "Fix it" }, "main");
const prose = fc
  .tuple(fc.string({ unit: fc.constantFrom("a", " ", "\n", "🙂", "`"), maxLength: 40 }), fc.nat(300))
  .map(([text, times]) => text.repeat(times));
const lines = fc.array(fc.string({ minLength: 1, maxLength: 300, size: "max" }), {
  maxLength: 60,
  size: "max",
});
const contents = fc.record({
  toDecide: lines,
  toDecideTitle: fc.constant("Changed tests"),
  receipt: lines,
  reason: prose,
  request: prose,
  plan: prose,
  summary: prose,
});

test("a description fits its limit, in whole characters, and keeps its verdict and its link", () => {
  fc.assert(
    fc.property(contents, fc.integer({ min: 1500, max: 4000 }), (content, limit) => {
      const receipt = ["**Blocked**", ...content.receipt];
      const text = renderDescription({ ...content, receipt, marker, link: "Closes #12" }, limit);
      expect(text.length).toBeLessThanOrEqual(limit);
      expect(text.isWellFormed()).toBe(true);
      expect(text).toMatch(/## Receipt\n\n- \*\*Blocked\*\*[\s\S]*\nCloses #12\n/);
      expect(text.startsWith(`${marker}\n\n## Changed tests`)).toBe(content.toDecide.length > 0);
    }),
  );
});

test("what people wrote around cst's part stays, whatever the request holds", () => {
  const request = inert("<!-- /cst -->\n<!-- cst 00 -->");
  const content = {
    marker,
    link: "",
    toDecide: [],
    reason: "",
    request,
    plan: "",
    summary: "",
    receipt: ["x"],
  };
  expect(textAround(`Above\r\n${renderDescription(content, 4000)}\r\nBelow`)).toEqual([
    "Above\r\n",
    "\r\nBelow",
  ]);
  expect(textAround("All theirs")).toEqual(["", "\n\nAll theirs"]);
});

test("the same work for another branch is another pull request", () => {
  expect(markerFor({ task: "Fix it" }, "release")).not.toBe(marker);
});

test.each([
  ["Ask @ana", /@ana/],
  ["Fixes #3", /#3/],
  ["closes https://github.com/acme/shop/issues/3", /closes/],
  ["Resolves: acme/shop#3", /Resolves/],
  ["Then\n/merge", /\/merge/],
  ["<details>", /<d/],
])("%j reads the same but sets nothing off", (text, trigger) => {
  expect(inert(text)).not.toMatch(trigger);
  expect(inert(text).replaceAll("\u200b", "")).toBe(text);
});

test("ordinary text is left alone", () => {
  const text = "Fix the close button in src/ui, where a < b. Write to ana@example.com.\n# Steps";
  expect(inert(text)).toBe(text);
});
