import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, blocked, FIXED, scenario, TASK, write } from "../../helpers/agents.js";
import { testWith } from "../../helpers/programs.js";
import { writeFiles } from "../../helpers/workspace.js";

const LARGE = 51 * 2 ** 20;

const largestObject = ({ git }) =>
  Math.max(...git("cat-file", "--batch-all-objects", "--batch-check=%(objectsize)").split("\n").map(Number));

test("looking at a sandbox and saving its run name very large files, and copy none into git", async () => {
  const w = await scenario({ developer: [[blocked("Which sum?")]] }, { "grown.log": "one\n" });
  const { run, worktree } = (await w.compose()).json;
  writeFiles(worktree, { "add.js": FIXED, "dumps/heap, 1.hprof": "" });
  const large = ["dumps/heap, 1.hprof", "grown.log"];
  for (const file of large) truncateSync(join(worktree, file), LARGE);

  expect((await w.cstJson(["sandbox", "status", run])).json.files).toEqual([
    { path: "add.js", insertions: 1, deletions: 1 },
    ...large.map((path) => ({ path, insertions: null, deletions: null })),
  ]);
  const diff = await w.cst(["sandbox", "diff", run]);
  expect(diff.stdout).toMatch(/a \+ b.*Binary files.*heap.*Binary files.*grown/s);
  expect(diff.stderr).toContain("grown.log (51 MB)");

  const saved = await w.cstJson(["compose", "save", "--out", join(w.scratch, "run.bundle")]);
  expect(saved.json.largeFiles).toEqual(large.map((file) => ({ file, bytes: LARGE })));
  expect(saved.stderr).toContain("saved without dumps/heap, 1.hprof (51 MB)");
  expect(w.git("diff", "--name-only", "main", saved.json.commit)).toBe("add.js");
  expect(large.map((file) => statSync(join(worktree, file)).size)).toEqual([LARGE, LARGE]);
  expect(largestObject(w)).toBeLessThan(2 ** 20);
});

testWith("git-lfs")(
  "a very large file in Git LFS is verified and merged, and the agent's git works",
  async () => {
    const work = `echo more >> old.bin && head -c ${LARGE} /dev/zero > model.bin && git status -s && git diff --stat`;
    const w = await scenario({ developer: [[...write("add.js", FIXED), bash(work)]] });
    w.git("lfs", "install");
    w.git("lfs", "track", "*.bin");
    w.commit({ "old.bin": "hello\n" });

    const check = `grep more old.bin && test $(wc -c < model.bin) -eq ${LARGE}`;
    const { json } = await w.cstJson(["compose", TASK, "--check", check]);
    expect(json).toMatchObject({ outcome: "verified", largeFiles: [] });
    expect(w.requests[3].raw).toContain("2 files changed");

    expect((await w.cst(["sandbox", "merge", json.run])).exitCode).toBe(0);
    expect([statSync(join(w.root, "model.bin")).size, w.read("old.bin")]).toEqual([LARGE, "hello\nmore\n"]);
    expect(largestObject(w)).toBeLessThan(2 ** 20);
  },
);

test("an LFS attribute exempts nothing where Git LFS is not set up", async () => {
  const w = await scenario({}, { ".gitattributes": "*.bin filter=lfs -text\n" });
  const { worktree } = (await w.cstJson(["sandbox", "create", "model", "--no-setup"])).json;
  writeFiles(worktree, { "model.bin": "" });
  truncateSync(join(worktree, "model.bin"), LARGE);

  expect((await w.cstJson(["sandbox", "merge", "model", "--commit"])).json.error.code).toBe("large-files");
});
