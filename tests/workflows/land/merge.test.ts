import { cpSync, existsSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../../src/platform/repository.js";
import { holdSandbox } from "../../../src/runs/liveness.js";
import { sandboxProject } from "../../helpers/sandboxes.js";
import { createWorkspace } from "../../helpers/workspace.js";

test("the checks see both sides, and the user's other changes survive the landing", async () => {
  const w = await sandboxProject({ "c.txt": "one\n" });
  const s = await w.add("login", { "a.txt": "two\n" });
  const before = w.commit({ "b.txt": "two\n" });
  w.write({ "c.txt": "staged\n", "notes.txt": "mine" });
  w.git("add", "c.txt");
  w.write({ "c.txt": "edited\n" });

  expect(await s.merge({ checks: ["test $(cat *.txt | grep -c two) = 2"] })).toMatchObject({
    outcome: "merged",
    how: "merge",
    checkout: w.root,
    verification: { checks: [{ exitCode: 0 }] },
  });
  expect(w.git("log", "-1", "--format=%P")).toBe(`${before} ${s.tip}`);
  expect([w.read("a.txt"), w.read("c.txt"), w.git("show", ":c.txt")]).toEqual([
    "two\n",
    "edited\n",
    "staged",
  ]);
  expect([s.has(), w.branches()]).toEqual([false, ["main"]]);
});

test("work that passes alone but fails beside the base changes nothing", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  w.commit({ "b.txt": "two\n" });
  const before = w.userState();
  expect(await s.merge({ checks: ["test $(cat *.txt | grep -c two) = 1"] })).toMatchObject({
    outcome: "failed",
    code: "checks-failed",
  });
  expect([w.userState(), s.git("rev-parse", "HEAD")]).toEqual([before, s.tip]);
});

test("a conflict names its files and leaves both sides as they were", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "theirs\n", "b.txt": "theirs\n" });
  w.commit({ "a.txt": "ours\n", "b.txt": null });
  const before = w.userState();
  await expect(s.merge()).rejects.toMatchObject({
    code: "merge-conflict",
    message: expect.stringContaining("a.txt, b.txt"),
  });
  expect([w.userState(), s.git("status", "--porcelain"), s.git("rev-parse", "HEAD")]).toEqual([
    before,
    "",
    s.tip,
  ]);
});

test.each([
  ["edited", "a.txt"],
  ["untracked", "new.txt"],
  ["ignored", "local.cfg"],
])("a landing never overwrites an %s file of the user's", async (_, file) => {
  const w = await sandboxProject({ ".gitignore": "*.cfg\n" });
  const s = await w.add("login", { ".gitignore": "", [file]: "theirs" });
  w.git("config", "merge.autostash", "true");
  w.write({ [file]: "mine" });
  const before = w.userState();
  await expect(s.merge()).rejects.toMatchObject({
    code: "checkout-overlap",
    message: expect.stringContaining(file),
  });
  expect([w.userState(), w.read(file)]).toEqual([before, "mine"]);
});

test("a squash is one commit, and merging it again adds nothing", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  s.commit({ "b.txt": "two\n" });
  await s.merge({ squash: true, keep: true, message: "Add $(login)" });
  expect(w.git("log", "--format=%s")).toBe("Add $(login)\nStart");
  const later = w.commit({ "a.txt": "three\n" });
  expect(await s.merge({ squash: true })).toMatchObject({
    code: "already-merged",
    removal: { discarded: [] },
  });
  expect(w.git("rev-parse", "HEAD")).toBe(later);
});

test("uncommitted work stops a merge until it is taken along or left, and cst's own files never land", async () => {
  const w = await sandboxProject({
    ".gitignore": ".env\n",
    ".worktreeinclude": ".env\n",
    ".env": "SECRET=1",
  });
  const s = await w.add("login", { "a.txt": "two\n" });
  s.write({ "new.txt": "draft", ".gitignore": "", ".cst/work/spec.md": "plan", "node_modules/x/i.js": "1" });
  await expect(s.merge()).rejects.toMatchObject({ code: "sandbox-dirty" });
  expect(await s.merge({ uncommitted: "leave" })).toMatchObject({
    how: "fast-forward",
    leftOut: [".gitignore", "new.txt"],
    removal: null,
  });
  await s.merge({ uncommitted: "commit" });
  expect(w.git("ls-files").split("\n")).toEqual([
    ".gitignore",
    ".worktreeinclude",
    "a.txt",
    "b.txt",
    "new.txt",
  ]);
});

test("a deleted test and a protected path each need accepting", async () => {
  const w = await sandboxProject({
    "test/a.test.js": 'test("works", () => { assert(true); });\n',
    ".cst/config.json": { protect: ["b.txt"] },
  });
  const s = await w.add("login", { "test/a.test.js": null, "b.txt": "two" });
  const checks = ["true"];
  expect(await s.merge({ checks })).toMatchObject({ outcome: "blocked", code: "protected" });
  expect(await s.merge({ checks, allowProtected: true })).toMatchObject({ code: "tests-changed" });
  expect(w.read("b.txt")).toBe("one\n");
  expect(await s.merge({ checks, allowProtected: true, allowTestChanges: ["test/*"] })).toMatchObject({
    outcome: "merged",
  });
});

test("without any check, a merge refuses", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  await expect(s.merge({ checks: undefined })).rejects.toMatchObject({ code: "no-checks" });
});

test("a base that moves during the checks is not landed on", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  await expect(s.merge({ checks: ["true"], onProgress: () => w.commit({}) })).rejects.toMatchObject({
    code: "base-moved",
  });
  expect(w.read("a.txt")).toBe("one\n");
});

test("merges at once take turns, so that the second is checked beside the first", async () => {
  const w = await sandboxProject();
  const both = [await w.add("a", { "a.txt": "two\n" }), await w.add("b", { "b.txt": "two\n" })];
  const merges = await Promise.all(
    both.map((s) => s.merge({ checks: ["test $(cat *.txt | grep -c two) -lt 2"] })),
  );
  expect(merges.map(({ outcome }) => outcome).sort()).toEqual(["failed", "merged"]);
});

test("work lands on its base, whatever that is called and whichever branch is checked out", async () => {
  const w = await sandboxProject({}, { branch: "develop" });
  const s = await w.add("login", { "new.txt": "1" });
  w.git("switch", "-qc", "other");
  rmSync(s.worktree, { recursive: true });
  expect(await s.merge()).toMatchObject({ into: "develop", checkout: null, removal: { name: "login" } });
  expect([w.git("rev-parse", "develop"), existsSync(join(w.root, "new.txt"))]).toEqual([s.tip, false]);
});

test("work from origin/main has no upstream and lands on main; from a commit, it needs --into", async () => {
  const w = await sandboxProject();
  w.git("remote", "add", "origin", w.root);
  w.git("fetch", "-q");
  const remote = await w.add("remote", { "a.txt": "two" }, { base: "origin/main" });
  const loose = await w.add("loose", { "b.txt": "two" }, { base: w.git("rev-parse", "HEAD") });
  expect(w.git("for-each-ref", "--format=%(upstream)", "refs/heads/cst/remote")).toBe("");
  expect(await remote.merge()).toMatchObject({ outcome: "merged", into: "main" });
  await expect(loose.merge()).rejects.toMatchObject({ code: "target-missing" });
  await expect(loose.merge({ into: "mian" })).rejects.toMatchObject({
    hint: expect.stringContaining("main"),
  });
  expect(await loose.merge({ into: "main" })).toMatchObject({ outcome: "merged", keptBecause: null });
});

test("a sandbox that starts from another has its work, and merges into it", async () => {
  const w = await sandboxProject();
  const first = await w.add("first", { "first.txt": "1" });
  const second = await w.add("second", { "second.txt": "1" }, { base: first.branch });
  expect(second.has("first.txt")).toBe(true);
  await second.merge();
  expect(first.has("second.txt")).toBe(true);
});

test("a sandbox that a run holds, or that left its branch, is not merged", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two" });
  await expect(holdSandbox(w.repository, "login", s.merge)).rejects.toMatchObject({ code: "sandbox-live" });
  s.git("switch", "-qc", "elsewhere");
  await expect(s.merge()).rejects.toMatchObject({ code: "branch-switched" });
});

test("a commit made in a submodule is checked, and outlives the sandbox", async () => {
  const library = createWorkspace({ "lib.txt": "one" });
  const w = await sandboxProject();
  w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  w.commit({});
  const s = await w.add("login");
  s.write({ "lib/lib.txt": "two" });
  s.git("-C", "lib", "commit", "-qam", "Inner");
  s.git("commit", "-qam", "Outer");

  expect(await s.merge({ checks: ["grep -q two lib/lib.txt"] })).toMatchObject({
    outcome: "merged",
    keptBecause: null,
    hint: expect.stringContaining("git submodule update"),
  });
  w.git("-C", "lib", "gc", "-q", "--prune=now");
  w.git("submodule", "update", "--no-fetch");
  expect(w.read("lib/lib.txt")).toBe("two");
});

test("--commit does not land the markers of a conflict that a stash left", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  s.write({ "a.txt": "stashed\n" });
  s.git("stash");
  s.commit({ "a.txt": "two\n" });
  expect(() => s.git("stash", "pop")).toThrow("CONFLICT");
  await expect(s.merge({ uncommitted: "commit" })).rejects.toThrow("unresolved conflicts in a.txt");
});

test("a renamed branch gets advice that works", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  s.git("branch", "-m", "feature");
  const { hint } = await s.merge().catch((error) => error);
  s.git(...hint.split(": git ")[1].split(" "));
  expect(await s.merge()).toMatchObject({ outcome: "merged", commit: s.tip });
});

test("a copy of the repository leaves the original's sandboxes alone", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  s.write({ "a.txt": "two\n" });
  cpSync(w.root, `${w.root}-copy`, { recursive: true });
  const repository = await openRepository(`${w.root}-copy`);
  const foreign = { code: "worktree-foreign" };
  await expect(s.merge({ repository, uncommitted: "commit" })).rejects.toMatchObject(foreign);
  await expect(s.remove({ repository, force: true })).rejects.toMatchObject(foreign);
  expect(await w.list()).toMatchObject([{ ahead: 0, uncommitted: ["a.txt"] }]);
});

test("uncommitted work stops the merge of a sandbox whose folder git has moved", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  s.write({ "b.txt": "two\n" });
  w.git("worktree", "move", s.worktree, join(w.scratch, "moved"));
  await expect(s.merge()).rejects.toMatchObject({ code: "sandbox-dirty" });
});

test("a damaged run stops the merge of its own sandbox alone", async () => {
  const w = await sandboxProject();
  const first = await w.add("login", { "a.txt": "two\n" });
  const second = await w.add("login-00ff", { "b.txt": "two\n" });
  w.write({ ".git/cst/runs/login-00ff/run.json": "{" });
  expect(await second.merge()).toMatchObject({ outcome: "blocked", code: "run-unfinished" });
  expect(await first.merge({ keep: true })).toMatchObject({ outcome: "merged" });
  w.write({ ".git/cst/runs/login-12ab/run.json": "{" });
  expect(await first.merge()).toMatchObject({ reason: expect.stringContaining("login-12ab is damaged") });
  expect(await second.merge({ allowUnfinished: true })).toMatchObject({ outcome: "merged" });
});

test("a very large file does not land, though a later commit removed it", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two\n" });
  const before = w.userState();
  s.write({ "dump.bin": "" });
  truncateSync(join(s.worktree, "dump.bin"), 51 * 2 ** 20);
  await expect(s.merge({ uncommitted: "commit" })).rejects.toMatchObject({ code: "large-files" });
  s.commit({});
  s.commit({ "dump.bin": null });
  expect(await s.merge()).toMatchObject({
    outcome: "failed",
    code: "large-files",
    reason: expect.stringContaining("dump.bin"),
  });
  expect(w.userState()).toEqual(before);

  expect(await s.merge({ squash: true })).toMatchObject({ outcome: "merged" });
  expect(w.git("log", "--format=%h", "main", "--", "dump.bin")).toBe("");
});

test("a merge that keeps its sandbox for an ignored file says how to finish", async () => {
  const w = await sandboxProject({ ".gitignore": "*.csv\n" });
  const s = await w.add("login", { "a.txt": "two\n", "results.csv": "mine" });
  const { keptBecause, hint } = await s.merge();
  expect(keptBecause).toContain("results.csv");
  expect(hint).toBe(
    `It is in ${s.worktree}\nTo archive it and remove the sandbox: cst sandbox remove login --force`,
  );
});
