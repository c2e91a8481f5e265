import fc from "fast-check";
import { expect, test } from "vitest";
import { labelledTasks, share } from "../../bench/sets.js";
import { classify } from "../../src/core/classify.js";
import { CELLS, route } from "../../src/core/route.js";

const nameOf = ({ category, intent, complexity }) => `${category} ${intent} ${complexity}`;

test.each([
  ["implement gap cross-ref in side panel", "feature implement atomic", "sonnet"],
  ["explain how this codebase handles state", "research explore systemic", "opus"],
  ["what does HandoffStatus do", "research document atomic", "haiku"],
])("%s is %s", (task, cell, model) => {
  expect([nameOf(classify(task)), route(classify(task))]).toEqual([cell, model]);
});

test("every cell is reached by a task that is labelled with it", () => {
  const right = labelledTasks("tuning").filter(({ task, cell }) => nameOf(classify(task)) === nameOf(cell));
  expect(new Set(right.map(({ cell }) => nameOf(cell)))).toEqual(new Set(CELLS.map(nameOf)));
});

test.each([
  ["tuning", 0.98],
  ["held-out", 0.9],
])("the %s tasks get the labelled model", (set, floor) => {
  const tasks = labelledTasks(set);
  expect(tasks.length).toBeGreaterThanOrEqual(300);
  expect(share(tasks, ({ task, cell }) => route(classify(task)) === route(cell))).toBeGreaterThan(floor);
});

test("the reasons quote the words that decided", () => {
  expect(classify("Why does parseDate crash?").reasons).toEqual([
    'bug: "crash" is about a fault',
    'analyze: "why" asks for a diagnosis or a judgement',
    'atomic: "parseDate" is one thing',
  ]);
});

test.each([
  "WHERE IS THE CONFIG LOADED",
  "  hey, could you please tell me where the config is loaded?\r\n",
  "wehre is the config loaded",
  "## Where’s the config loaded",
  "- [ ] **Where** is the config loaded",
])("%j is a look-up however it is typed", (task) => {
  expect(nameOf(classify(task))).toBe("research explore atomic");
});

test.each([
  "find the leak and fix it",
  "add rate limiting and document it in the readme",
  "list view is empty, which is wrong",
  "the cart loses items, which confuses people",
  "docs link in the footer 404s",
  "bug: list all fails with no arguments",
  "Error: cannot find module 'x'\n    at explain (src/why.js:1:1)",
  "Export hangs\n\n### What happened?\nNothing.\n\n### Steps\n1. Open a report\n2. Find the button\n3. Click",
  "repara el carrito de compras",
  "",
])("%j is never sent to the smallest model", (task) => {
  expect(classify(task).intent).toBe("implement");
});

test("a task that forbids changes is not a change", () => {
  expect(classify("The export hangs. Don't change anything yet.").intent).toBe("analyze");
});

test("a question before or after a long log is found", () => {
  const log = `\`\`\`\n${"fix the worker: retrying\n".repeat(16_000)}\`\`\``;
  for (const task of [`Why does this happen?\n${log}`, `${log}\nWhy does this happen?`])
    expect(classify(task).intent).toBe("analyze");
});

test.each(["a", "a.", "a ", "and, ", "please ", "`", '"', "<!--", "\n", "aB_/", "what is ", " ", "Error"])(
  "400 KB of %j gets a cell",
  (piece) => {
    expect(CELLS.map(nameOf)).toContain(nameOf(classify(piece.repeat(400_000 / piece.length))));
  },
);

test("any text gets a cell and three reasons", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 200 }), (task) => {
      const found = classify(task);
      expect(CELLS.map(nameOf)).toContain(nameOf(found));
      expect(found.reasons.map((reason) => reason.split(":")[0]).join(" ")).toBe(nameOf(found));
    }),
    { seed: 1 },
  );
});
