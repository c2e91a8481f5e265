import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../src/platform/repository.js";
import { CheckTree } from "../../src/verify/check-tree.js";
import { createWorkspace } from "../helpers/workspace.js";

test("a check tree has the project's tags: packed, loose and in folders", async () => {
  const w = createWorkspace();
  w.git("tag", "v1");
  w.git("pack-refs", "--all");
  w.git("tag", "v2");
  w.git("tag", "-am", "Release", "packages/core/v3");

  const tree = new CheckTree(await openRepository(w.root), join(w.scratch, "tree"));
  await tree.checkout(w.git("rev-parse", "HEAD"));
  expect(w.git("-C", tree.path, "tag")).toBe("packages/core/v3\nv1\nv2");
  expect(w.git("-C", tree.path, "describe")).toBe("packages/core/v3");
});
