import { expect, test } from "vitest";
import { joinReceipts } from "../../../src/workflows/batch/join.js";
import { scratchFolder, writeFiles } from "../../helpers/workspace.js";

const receipt = (name, outcome = "verified", batchKey = "one") => ({
  ...{ name, run: name, outcome, batchKey, batchSize: 2, code: outcome, reason: "", hint: null, next: "" },
  ...{ branch: null, commit: null, pullRequest: null, rounds: 1, costUsd: 0 },
});
const ERROR = { error: { code: "usage", message: "No.", hint: "" } };

function codes(files, partial = false) {
  const folder = scratchFolder();
  writeFiles(folder, Object.fromEntries(files.map((content, at) => [`${at}.json`, content])));
  return joinReceipts([folder], partial).map(({ code }) => code);
}

test("a shard without tasks does not hide a missing one", () => {
  expect(codes([[]])).toEqual(["shard-missing"]);
  expect(codes([[]], true)).toEqual([]);
  expect(codes([[], [receipt("a"), receipt("b")]])).toEqual(["verified", "verified"]);
});

test("an attempt that broke counts only until another has made it good", () => {
  const broken = [[receipt("a")], "", ERROR];
  expect(codes(broken)).toEqual(["verified", "killed", "usage", "shard-missing"]);
  expect(codes([...broken, [receipt("b")]])).toEqual(["verified", "verified"]);
});

test("a task that was done again is reported by its later run", () => {
  const [first, again] = [
    { ...receipt("a"), createdAt: "2026-01-01T00:00:00.000Z" },
    { ...receipt("a", "failed"), createdAt: "2026-01-02T00:00:00.000Z" },
  ];
  expect(codes([[first], [again]], true)).toEqual(["failed"]);
  expect(codes([[again], [first]], true)).toEqual(["failed"]);
});

test("another batch's success stands in for nothing", () => {
  const stale = [receipt("b", "verified", "other")];
  expect(() => codes([[receipt("a")], stale])).toThrow("different batches");
  expect(() => codes([[receipt("a"), receipt("b", "failed")], stale])).toThrow("different batches");
});
