import { expect, test } from "vitest";
import { wasRevertedIn } from "../../src/sandbox/branches.js";
import { createWorkspace } from "../helpers/workspace.js";

/** Work of two commits, and a base that has just taken it in. */
function landed(squash: boolean) {
  const w = createWorkspace({ "a.txt": "old\n" });
  const start = w.git("rev-parse", "HEAD");
  w.commit({ "a.txt": "fixed\n" });
  w.commit({ "b.txt": "added\n" });
  const tip = w.git("rev-parse", "HEAD");
  if (squash) {
    w.git("reset", "--soft", start);
    w.git("commit", "-m", "Squashed");
  }
  return { w, isReverted: () => wasRevertedIn(w.root, start, tip, w.git("rev-parse", "HEAD")) };
}

test.for([true, false])("later edits are no revert, and one by hand is (squashed: %s)", async (squash) => {
  const { w, isReverted } = landed(squash);
  expect(await isReverted()).toBe(false);
  w.commit({ "a.txt": "better\n", "b.txt": null, "c.txt": "added\n" });
  expect(await isReverted()).toBe(false);
  w.commit({ "a.txt": "old\n", "c.txt": null });
  expect(await isReverted()).toBe(true);
  w.commit({ "a.txt": "something else\n" });
  expect(await isReverted()).toBe(true);
});

test("the revert of one commit counts, until it is reverted itself", async () => {
  const { w, isReverted } = landed(false);
  w.git("revert", "--no-edit", "HEAD");
  expect(await isReverted()).toBe(true);
  w.git("revert", "--no-edit", "HEAD");
  expect(await isReverted()).toBe(false);
});

test("a merge that reworded the work is no revert", async () => {
  const w = createWorkspace({ "a.txt": "old\n2\n3\n4\n5\n" });
  const start = w.git("rev-parse", "HEAD");
  w.commit({ "a.txt": "fixed\n2\n3\n4\n5\n" });
  const tip = w.git("rev-parse", "HEAD");
  w.git("reset", "--hard", start);
  w.commit({ "a.txt": "old\n2\n3\n4\nfive\n" });
  w.git("merge", "--no-commit", tip);
  w.commit({ "a.txt": "mended\n2\n3\n4\nfive\n" });
  expect(await wasRevertedIn(w.root, start, tip, w.git("rev-parse", "HEAD"))).toBe(false);
});
