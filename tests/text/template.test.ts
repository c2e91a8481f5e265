import { execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRanges } from "../../src/text/ranges.js";
import { fillCommand, fillText, placeholdersIn } from "../../src/text/template.js";

const syntax = fc
  .string({ unit: fc.constantFrom(..."$`\"'\\(){};&|<>*?#!~ \n\ta-é"), maxLength: 12 })
  .map((text) => `${text}.`);

test.each([
  "printf %s {task}",
  'printf %s "{task}"',
  "printf %s '{task}'",
  'printf %s "$(printf %s {task})"',
  'printf %s "`printf %s {task}`"',
  'printf %s "$(case a in a) printf %s {task};; esac)"',
  ": <<E\nit's text\nE\nprintf %s {task}",
  "# it's a comment\nprintf %s {task}",
])("any value comes through %j as text", (template) => {
  fc.assert(
    fc.property(
      syntax,
      (task) =>
        execaSync("sh", ["-c", fillCommand(template, { task })], { stripFinalNewline: false }).stdout ===
        task,
    ),
    { seed: 1, numRuns: 25 },
  );
});

test("an empty value stays an argument, so it cannot swallow the next flag", () => {
  expect(execaSync("sh", ["-c", fillCommand("printf '[%s]' {role} --dry-run", { role: "" })]).stdout).toBe(
    "[][--dry-run]",
  );
});

test("braces in a value, doubled braces and the shell's own are not placeholders", () => {
  expect(fillText("{task} {{task}} {run}", { task: "{run}", run: "r" })).toBe("{run} {task} r");
  expect(placeholdersIn("${home} {a,b} {} {{x}} {task}")).toEqual(["task"]);
});

test("ranges are read as people type them", () => {
  for (const text of ["1-3 5", " 5, 1 - 3", "1,2,3,5,3"]) expect(parseRanges(text, 5)).toEqual([1, 2, 3, 5]);
  for (const text of ["", "0", "6", "3-1", "1-999999999999", "x", "1-"])
    expect(parseRanges(text, 5)).toBeUndefined();
});
