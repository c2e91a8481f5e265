import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveSandbox } from "../../../src/sandbox/record.js";
import { refuseInherited } from "../../../src/workflows/publish/inherited.js";
import { sandboxStatus } from "../../../src/workflows/sandboxes/status.js";
import { sandboxProject } from "../../helpers/sandboxes.js";

const DUMP = { "dump.sql": "rows\n", "b.txt": "two\n" };

function amendAway(w) {
  w.git("rm", "-q", "dump.sql");
  w.git("commit", "-q", "--amend", "--no-edit");
}

/** Every file in any commit of a branch. */
const everIn = (w, branch = "main") =>
  [...new Set(w.git("log", "--format=", "--name-only", branch).split("\n").filter(Boolean))].sort();

function addOrigin(w) {
  w.git("init", "-q", "--bare", join(w.scratch, "origin"));
  w.git("remote", "add", "origin", join(w.scratch, "origin"));
  w.git("push", "-q", "-u", "origin", "main");
}

test.each([false, true])("a file that was amended away stays away (squash: %s)", async (squash) => {
  const w = await sandboxProject();
  const dropped = w.commit(DUMP, "Add data");
  addOrigin(w);
  const s = await w.add("login", { "a.txt": "two\n" });
  s.write({ "c.txt": "new\n" });
  s.git("add", "-A");
  s.git("commit", "-qm", "Second", "--author", "Other <other@example.com>");
  amendAway(w);
  expect(await sandboxStatus(w.repository, s)).toMatchObject({
    ahead: 2,
    merged: false,
    files: [{ path: "a.txt" }, { path: "c.txt" }],
  });

  expect(await s.merge({ squash, keep: true })).toMatchObject({
    outcome: "merged",
    leftOutCommits: [{ commit: dropped, subject: "Add data" }],
  });
  expect(everIn(w)).toEqual(["a.txt", "b.txt", "c.txt"]);
  expect(w.git("log", "-1", "--format=%an: %B").trim()).toBe(
    squash ? "Test: Work on login\n\n* Work on login\n* Second" : "Other: Second",
  );
  expect(await w.list()).toMatchObject([{ merged: true }]);
  expect(await s.merge()).toMatchObject({ code: "already-merged", keptBecause: null });
});

test("a sandbox whose own commit is the base's tip is merged, though it took in a dropped one later", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  w.commit(DUMP);
  s.git("merge", "-q", "--no-edit", "main");
  w.git("reset", "-q", "--hard", s.tip);
  await s.remove();
  expect([s.has(), everIn(w)]).toEqual([false, ["a.txt", "b.txt"]]);
});

test.each([
  ["merged", ["merge", "-q", "--no-edit", "main"]],
  ["rebased onto", ["rebase", "-q", "main"]],
])("a base that was %s later, then reset, gets only the sandbox's work", async (_, update) => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  w.commit(DUMP);
  s.git(...update);
  w.git("reset", "-q", "--hard", "HEAD~");
  expect((await sandboxStatus(w.repository, s)).files).toMatchObject([{ path: "a.txt" }]);
  expect(await s.merge()).toMatchObject({ outcome: "merged", keptBecause: null });
  expect([everIn(w), w.read("a.txt"), w.read("b.txt")]).toEqual([["a.txt", "b.txt"], "two\n", "one\n"]);
});

test("a rebase that copied the dropped commit, or a purged reflog, does not bring it back", async () => {
  const w = await sandboxProject();
  w.commit(DUMP);
  const [copied, plain] = [await w.add("copied", { "c.txt": "1" }), await w.add("plain", { "d.txt": "1" })];
  amendAway(w);
  copied.git("rebase", "-q", "main");
  expect(copied.has("dump.sql")).toBe(true);
  await copied.merge();
  w.git("reflog", "expire", "--expire=now", "--all");
  await plain.merge();
  expect(everIn(w)).toEqual(["a.txt", "b.txt", "c.txt", "d.txt"]);
});

test("work that builds on a dropped commit stops the merge, with advice that works", async () => {
  const w = await sandboxProject();
  w.commit(DUMP, "Add data");
  const s = await w.add("login", { "dump.sql": "more rows\n", "a.txt": "two\n" });
  amendAway(w);
  const before = w.userState();
  const error = await s.merge().catch((error) => error);
  expect([error.code, error.message, w.userState()]).toEqual([
    "merge-conflict",
    expect.stringMatching(/dump\.sql.*Add data/),
    before,
  ]);
  expect(() => s.git(...error.hint.split("-- git ")[1].split(" "))).toThrow(/dump\.sql/);
  s.git("rm", "-q", "dump.sql");
  s.git("-c", "core.editor=true", "rebase", "--continue");
  await s.merge();
  expect([everIn(w), w.read("a.txt")]).toEqual([["a.txt", "b.txt"], "two\n"]);
});

test("another branch gets a stacked sandbox's own work, and work that was taken back lands again", async () => {
  const w = await sandboxProject();
  const lower = await w.add("lower", { "lower.txt": "1" });
  const upper = await w.add("upper", { "upper.txt": "1" }, { base: lower.branch });
  expect(await upper.merge({ into: "main" })).toMatchObject({ keptBecause: null });
  expect(everIn(w)).toEqual(["a.txt", "b.txt", "upper.txt"]);

  await lower.merge({ keep: true });
  w.git("reset", "-q", "--hard", "HEAD~");
  expect(await lower.merge()).toMatchObject({ code: "merged", leftOutCommits: [] });
  expect(w.read("lower.txt")).toBe("1");
});

test("a batch's task brings what it needs, unless that was thrown away", async () => {
  const w = await sandboxProject();
  for (const name of ["kept", "gone"]) {
    const need = await w.add(name, { [`${name}.txt`]: "1" });
    const task = await w.add(`after-${name}`, { [`after-${name}.txt`]: "1" }, { base: need.tip });
    const { version, name: id, branch, worktree, createdAt } = task;
    const base = { ref: "main", commit: need.tip };
    saveSandbox(w.repository, { version, name: id, branch, worktree, createdAt, base, ready: true });
    if (name === "gone") await need.remove({ force: true });
    await task.merge();
  }
  expect(everIn(w)).toEqual(["a.txt", "after-gone.txt", "after-kept.txt", "b.txt", "kept.txt"]);
});

test("newer commits of the upstream come along, unless it has dropped them", async () => {
  const w = await sandboxProject();
  addOrigin(w);
  w.git("switch", "-q", "--detach");
  const theirs = w.commit({ "theirs.txt": "1" }, "Theirs");
  w.commit(DUMP);
  w.git("push", "-q", "origin", "HEAD:main");
  const s = await w.add("login", { "a.txt": "two\n" }, { base: "origin/main" });
  w.git("push", "-q", "--force", "origin", "HEAD~:main");
  w.git("switch", "-q", "main");
  await s.merge();
  expect([existsSync(join(w.root, "dump.sql")), w.read("a.txt")]).toEqual([false, "two\n"]);
  expect(w.read("theirs.txt")).toBe("1");
  expect(w.git("merge-base", "main", "origin/main")).toBe(theirs);
});

test("a pull request gets no commit that the base has dropped, here or on the remote", async () => {
  const w = await sandboxProject();
  const start = w.git("rev-parse", "main");
  addOrigin(w);
  const dump = w.commit(DUMP, "Add data");
  const s = await w.add("login", { "a.txt": "two\n" });
  const push = () =>
    refuseInherited(
      w.repository,
      { base: { name: "origin", source: "origin" }, signal: new AbortController().signal },
      { sandbox: s, commit: s.tip, target: "main" },
      { withBase: true },
    );
  const refused = { code: "base-dropped", message: expect.stringContaining("Add data") };
  await expect(push()).resolves.toBeUndefined();
  amendAway(w);
  await expect(push()).rejects.toMatchObject(refused);

  w.git("reset", "-q", "--hard", dump);
  w.git("push", "-q");
  await expect(push()).resolves.toBeUndefined();
  // Someone else has forced the remote back, and nothing was fetched since.
  w.git("-C", join(w.scratch, "origin"), "update-ref", "refs/heads/main", start);
  await expect(push()).rejects.toMatchObject(refused);
});
