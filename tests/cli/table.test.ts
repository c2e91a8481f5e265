import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { table } from "../../src/cli/table.js";

function shownAt(columns) {
  const before = { isTTY: process.stdout.isTTY, columns: process.stdout.columns };
  Object.assign(process.stdout, { isTTY: true, columns });
  onTestFinished(() => void Object.assign(process.stdout, before));
  const run = {
    run: "fix-the-rounding-of-order-totals-4f9a",
    outcome: "verified",
    cost: "$0.12",
    task: "Fix the rounding of order totals in the cart",
  };
  const fields = Object.keys(run).map((title) => ({
    title,
    text: (row) => row[title],
    shrink: title === "run" || title === "task",
  }));
  return stripVTControlCharacters(table([run], fields)).split("\n");
}

test("a narrow window loses no column and no id", () => {
  expect(shownAt(40)).toEqual([
    "fix-the-rounding-of-order-totals-4f9a",
    "  outcome: verified  cost: $0.12",
    "  task: Fix the rounding of order total…",
  ]);
});

test("an ordinary window keeps one line for each row", () => {
  expect(shownAt(80)[1]).toBe(
    "fix-the-rounding-of-order-totals-4f9a  verified  $0.12  Fix the rounding of ord…",
  );
});
