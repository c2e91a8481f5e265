import { expect, test } from "vitest";
import { treeWithPaths } from "../../src/platform/commits.js";
import { createWorkspace } from "../helpers/workspace.js";

test("a tree takes the named paths from another commit; with none, as after a kill, the branch stays", async () => {
  const w = createWorkspace({ "a.txt": "1", "gone.txt": "1", "*.txt": "1", was: "1" });
  const base = w.git("rev-parse", "HEAD");
  w.write({ was: null });
  const source = w.commit({ "a.txt": "2", "gone.txt": null, "*.txt": "2", "was/new.txt": "2" });

  const paths = ["*.txt", "gone.txt", "was", "was/new.txt"];
  const tree = await treeWithPaths(w.root, base, source, paths);
  expect(w.git("diff-tree", "-r", "--name-only", tree, source)).toBe("a.txt");

  await expect(treeWithPaths(w.root, source, base, [])).rejects.toMatchObject({ code: "git-failed" });
  expect([w.git("rev-parse", "HEAD"), w.git("status", "--porcelain")]).toEqual([source, ""]);
});
