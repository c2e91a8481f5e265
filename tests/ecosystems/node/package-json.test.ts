import { expect, test } from "vitest";
import { packageManagerOf, programOf, workspacesOf } from "../../../src/ecosystems/node/package-json.js";
import { openProject } from "../../../src/ecosystems/project.js";
import { toolchainsOf } from "../../../src/ecosystems/toolchains.js";
import { scratchFolder, writeFiles } from "../../helpers/workspace.js";

function folderWith(files) {
  const folder = scratchFolder();
  writeFiles(folder, { "package.json": {}, ...files });
  return folder;
}

test.for([
  [{}, "npm"],
  [{ "package.json": { packageManager: "pnpm@9.1.0+sha512.abc" } }, "pnpm"],
  [{ "package.json": '\uFEFF{"packageManager": "bun@1.1.0"}', "yarn.lock": "" }, "bun"],
  [{ "package.json": { packageManager: "other@1.0.0" }, "yarn.lock": "" }, "yarn"],
  [{ "package.json": { packageManager: "yarn@1.22.0" } }, "yarn"],
  [{ "package.json": { packageManager: "yarn@4.1.0" } }, "yarn@berry"],
  [{ "yarn.lock": "", ".yarnrc.yml": "" }, "yarn@berry"],
  [{ "deno.lock": "", "pnpm-lock.yaml": "", "package-lock.json": "" }, "pnpm"],
])("the package manager of %j is %s, and the sandbox opens its caches", ([files, manager]) => {
  const folder = folderWith(files);
  expect(packageManagerOf(folder)).toBe(manager);
  expect(toolchainsOf(folder).map(({ name }) => name)).toContain(programOf(manager));
});

test("a member's broken manifest hides no workspace", () => {
  const folder = folderWith({
    "package.json": { workspaces: { packages: ["./apps/*/", "!apps/old"] } },
    "pnpm-workspace.yaml": "packages:\r\n  - lib\r\n",
    "apps/a/package.json": "\uFEFF{}",
    "apps/b/package.json": "{",
    "apps/old/package.json": {},
    "lib/package.json": {},
  });
  expect(workspacesOf(openProject(folder))).toEqual(["apps/a", "apps/b", "lib"]);
});
