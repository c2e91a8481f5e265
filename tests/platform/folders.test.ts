import { readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyEntry, removeFile, removeFolder } from "../../src/platform/folders.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

test.each([
  ["a file", "packages/x.js"],
  ["a folder", "packages"],
  ["nothing", "absent"],
  ["itself", "link"],
])("a link to %s is copied and deleted as a link", async (_, target) => {
  const tree = scratchFolder();
  writeFiles(tree, { "packages/x.js": "1" });
  symlinkSync(target, join(tree, "link"));

  await copyEntry(join(tree, "link"), join(tree, "copy"), { verbatimSymlinks: true });
  expect(readlinkSync(join(tree, "copy"))).toBe(target);

  await removeFolder(join(tree, "copy"));
  removeFile(join(tree, "link"));
  expect(readdirSync(tree, { recursive: true })).toEqual(["packages", "packages/x.js"]);
});

test("deleting a file passes over a missing one, and refuses a folder", () => {
  const tree = scratchFolder();
  writeFiles(tree, { "packages/x.js": "1" });
  removeFile(join(tree, "absent"));
  expect(() => removeFile(join(tree, "packages"))).toThrow();
  expect(readdirSync(join(tree, "packages"))).toEqual(["x.js"]);
});
