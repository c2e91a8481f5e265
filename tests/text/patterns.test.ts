import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesAny, meantPatterns, tidyPattern } from "../../src/text/patterns.js";

const PATHS = [
  "db/migrations/1.sql",
  "app/[id]/page.tsx",
  "config/.env",
  "packages/api/src/keys.ts",
  "LICENSE",
];

test.each([
  ["db\\migrations\\", "db/migrations/"],
  [".\\db\\migrations\\*.sql", "/db/migrations/*.sql"],
  ["!./db", "!/db"],
  ["app/\\[id\\]/", "app/\\[id\\]/"],
  ["\\#notes\\.txt", "\\#notes\\.txt"],
])("%j is read as %j", (typed, pattern) => {
  expect(tidyPattern(typed)).toBe(pattern);
});

test("a stored pattern is read as it was written", () => {
  const typed = fc.string({ unit: fc.constantFrom(..."ab.\\/*[]!") });
  fc.assert(
    fc.property(typed.map(tidyPattern), (pattern) => tidyPattern(pattern) === pattern),
    { numRuns: 2000 },
  );
});

test.each([
  ["db/{migrations,seeds}/", ["db/migrations/", "db/seeds/"]],
  ["db/, LICENSE", ["db/", "LICENSE"]],
  ["app/[id]/", ["app/\\[id\\]/"]],
  ["config\\.env", ["config/.env"]],
  ["^db/.*\\.sql$", ["/db/**/*.sql"]],
  ["/home/dev/shop/db", ["/db"]],
  ["../db", ["/db"]],
  ["src/keys.ts", ["**/src/keys.ts"]],
  ["LICENSE/", ["LICENSE"]],
  ["vendor/", []],
])("%j matches nothing, and was meant as %j", (pattern, meant) => {
  expect(matchesAny(pattern, PATHS)).toBe(false);
  expect(meantPatterns(pattern, PATHS, "/home/dev/shop")).toEqual(meant);
});
