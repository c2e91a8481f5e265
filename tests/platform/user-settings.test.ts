import { join } from "node:path";
import { expect, test } from "vitest";
import { settingsIn } from "../../src/platform/user-settings.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

test("another tool's settings file that cannot be read is passed over", () => {
  const home = scratchFolder();
  // Docker leaves a folder where a mounted file was missing, and not even root can read that as a file.
  writeFiles(home, { ".npmrc/empty": "", ".yarnrc": "registry=a" });
  const files = [".npmrc", ".yarnrc", "absent"].map((name) => join(home, name));
  expect(settingsIn(files, /registry=(.*)/g)).toEqual(["a"]);
});
