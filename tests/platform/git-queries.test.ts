import { expect, test, vi } from "vitest";
import { changeSize, commitTime, listCommits, remoteNames } from "../../src/platform/git-queries.js";
import { createWorkspace } from "../helpers/workspace.js";

test("queries read this repository, with the settings that the environment gives", async () => {
  const w = createWorkspace();
  const base = w.git("rev-parse", "HEAD");
  const own = w.commit({ "a.txt": "one\ntwo\n" }, "Sum ò and $(x)\n\nWhy.\n\nCst-Run: sum-1a2b");
  // A file with the name of a revision.
  const other = w.commit({ HEAD: "" }, "By hand");
  const settings = { COUNT: "1", KEY_0: "remote.fork.url", VALUE_0: "/nowhere" };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(`GIT_CONFIG_${name}`, value);
  vi.stubEnv("GIT_DIR", w.home);

  expect(await listCommits(w.root, "HEAD", `^${base}`)).toMatchObject([
    { id: other, subject: "By hand", run: "" },
    { id: own, subject: "Sum ò and $(x)", run: "sum-1a2b" },
  ]);
  expect(await commitTime(w.root, own)).toBe(Number(w.git("log", "-1", "--format=%ct", own)) * 1000);
  expect(await changeSize(w.root, base, own)).toEqual({ files: 1, insertions: 2, deletions: 0 });
  expect(await remoteNames(w.root)).toEqual(["fork"]);
  await expect(listCommits(w.root, "missing")).rejects.toMatchObject({ code: "git-failed" });
});
