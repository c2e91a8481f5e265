import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { truncate } from "../../src/cli/width.js";

test("a coloured line is cut to every width, wherever its colour codes fall", () => {
  const plain = "DAY  REQUESTS  COST";
  const coloured = plain.replace(/\w+/g, "\x1b[2m$&\x1b[22m");
  for (let limit = 1; limit < plain.length; limit++) {
    expect(stripVTControlCharacters(truncate(coloured, limit))).toBe(`${plain.slice(0, limit - 1)}…`);
  }
  expect(truncate(coloured, plain.length)).toBe(coloured);
});
