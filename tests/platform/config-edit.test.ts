import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { setConfigValue } from "../../src/platform/config/edit.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

function edited(before, path, value, folder = scratchFolder()) {
  if (before !== undefined) writeFiles(folder, { "config.json": before });
  setConfigValue(join(folder, "config.json"), path, value);
  return readFileSync(join(folder, "config.json"), "utf8");
}

test.each([undefined, "", "// Nothing yet"])("a file that holds %j gets the field", (before) => {
  const after = edited(before, ["sandbox", "copy"], [".env"]);
  expect(parse(after)).toEqual({ sandbox: { copy: [".env"] } });
  expect(after).toContain(before ?? "");
});

test("the BOM, line ends, indent and comments stay", () => {
  const before = '\ufeff// Ours\r\n{\r\n\t"maxCost": 2, // dollars\r\n\t"maxTime": "1h"\r\n}\r\n';
  expect(edited(before, ["maxCost"], 3)).toBe(before.replace("2,", "3,"));
});

test("comments stay with their items when a list grows and shrinks", () => {
  const list = (...lines) => `{\n  "protect": [\n${lines.map((line) => `    ${line}\n`).join("")}  ]\n}\n`;
  expect(edited(list('"a", // first', '"b", // second', '"c" // third'), ["protect"], ["a", "c", "d"])).toBe(
    list('"a", // first', '"c", // third', '"d"'),
  );
});

test("undefined removes a field, and a wrong field can be put right", () => {
  expect(parse(edited('{"maxCost": 2, "typo": 1}', ["typo"], undefined))).toEqual({ maxCost: 2 });
  expect(parse(edited('{"maxCost": "x"}', ["maxCost"], 1))).toEqual({ maxCost: 1 });
});

test.each([
  ['{"maxCost": 2', ["maxCost"], 3, /config.json:1 is not valid JSON/],
  ['{"maxCost": 2}', ["maxCost"], "many", /"maxCost": expected number/],
  ['{"maxCost": 2}', ["maxCost", "daily"], 1, /"maxCost" is not an object/],
  ["[]", ["maxCost"], 1, /its content is not an object/],
  ["{}", ["protect"], ["x".repeat(2 ** 20)], /larger than the limit of 1 MB/],
])("%s is left alone when %j cannot be set", (before, path, value, message) => {
  const folder = scratchFolder();
  expect(() => edited(before, path, value, folder)).toThrow(message);
  expect(readFileSync(join(folder, "config.json"), "utf8")).toBe(before);
});

test("any list, in any layout, becomes the one asked for", () => {
  const folder = scratchFolder();
  const items = fc.array(fc.constantFrom("a", "b", "c", "d", "//", "]"), { maxLength: 5 });
  const gap = fc.constantFrom(
    ",",
    ", ",
    ",\n  ",
    ", // note\n  ",
    "\n  , ",
    ", /* note */ ",
    " /* note */, ",
  );
  fc.assert(
    fc.property(items, items, gap, fc.boolean(), (from, to, between, trailing) => {
      const list = from.map((item) => JSON.stringify(item)).join(between);
      const before = `{"protect": [\n  ${list}${trailing && list ? between : ""}]}`;
      expect(parse(edited(before, ["protect"], to, folder))).toEqual({ protect: to });
    }),
    { seed: 1, numRuns: 400 },
  );
});
