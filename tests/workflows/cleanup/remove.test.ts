import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdSandbox } from "../../../src/runs/liveness.js";
import { findSandbox } from "../../../src/sandbox/find.js";
import { cleanSandboxes } from "../../../src/workflows/cleanup/clean-sandboxes.js";
import { useSandbox } from "../../../src/workflows/sandboxes/locks.js";
import { beforeGit, sandboxProject } from "../../helpers/sandboxes.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const hasWork = (text) => ({ code: "sandbox-has-work", message: expect.stringContaining(text) });

test.each([
  ["an edit", "a.txt", () => {}],
  ["a new file that status hides", "new ü.txt", (s) => s.git("config", "status.showUntrackedFiles", "no")],
  ["an edit marked as unchanged", "a.txt", (s) => s.git("update-index", "--assume-unchanged", "a.txt")],
  ["an edit that git skips", "a.txt", (s) => s.git("update-index", "--skip-worktree", "a.txt")],
])("%s keeps the sandbox, and --force leaves it under a ref", async (_, file, prepare) => {
  const w = await sandboxProject();
  const s = await w.add("login");
  prepare(s);
  s.write({ [file]: "draft" });

  await expect(s.remove()).rejects.toMatchObject({
    ...hasWork(file),
    hint: expect.stringContaining(s.worktree),
  });
  expect(readFileSync(join(s.worktree, file), "utf8")).toBe("draft");

  const { rescued } = await s.remove({ force: true });
  expect(s.has()).toBe(false);
  expect(w.git("show", `${rescued[0]?.ref}:${file}`)).toBe("draft");
});

test("--force keeps a staged version that was edited again", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  s.write({ "a.txt": "staged" });
  s.git("add", "a.txt");
  s.write({ "a.txt": "one\n" });
  const { rescued } = await s.remove({ force: true });
  expect(w.git("show", `${rescued[0]?.ref}^2:a.txt`)).toBe("staged");
});

test("commits found only on the branch or a detached HEAD need --force, and outlive a collection", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two" });
  s.git("switch", "-q", "--detach");
  const detached = s.commit({ "a.txt": "three" });
  await expect(s.remove()).rejects.toMatchObject(hasWork("1 commit found only on cst/login"));
  await expect(s.remove({ keepBranch: true })).rejects.toMatchObject(hasWork("detached HEAD"));

  const { rescued } = await s.remove({ force: true });
  w.git("gc", "-q", "--prune=now");
  expect(rescued.map(({ ref }) => w.git("rev-parse", ref))).toEqual([s.tip, detached]);
  expect(w.branches()).toEqual(["main"]);
});

test("a commit that was left on a detached HEAD outlives the sandbox", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two" });
  s.git("switch", "-q", "--detach");
  s.git("switch", "-q", "cst/login");
  s.git("switch", "-q", "--detach");
  s.commit({ "b.txt": "mine" });
  s.git("switch", "-q", "cst/login");

  const { removal } = await s.merge();
  w.git("gc", "-q", "--prune=now");
  expect(removal.rescued.map(({ ref }) => w.git("show", `${ref}:b.txt`))).toEqual(["mine"]);
});

test("--keep-branch needs no force, and a dry run changes nothing", async () => {
  const w = await sandboxProject();
  const s = await w.add("login", { "a.txt": "two" });
  expect(await s.remove({ force: true, dryRun: true })).toMatchObject({ archive: null });
  expect(s.has()).toBe(true);
  await s.remove({ keepBranch: true });
  expect([s.has(), w.git("rev-parse", "cst/login")]).toEqual([false, s.tip]);
});

test("an ignored file counts as work, unless it can be had again", async () => {
  const w = await sandboxProject({
    ".gitignore": ".env\ndist\ndata\ngenerated\n",
    ".worktreeinclude": ".env\n",
    ".env": "A=1",
    ".cst/config.json": { sandbox: { setup: "mkdir generated && echo 1 > generated/client.js" } },
  });
  const plain = await w.add("plain");
  plain.write({ "dist/out.js": "1", "node_modules/x/index.js": "1" });
  expect([plain.has(".env"), plain.has("generated/client.js")]).toEqual([true, true]);
  expect(await plain.remove()).toMatchObject({ discarded: [], documents: null });

  const used = await w.add("used");
  await new Promise((resolve) => setTimeout(resolve, 20));
  used.write({ ".env": "A=2", "data/line\nbreak": "rows", "generated/client.js": "edited" });
  await expect(used.remove()).rejects.toMatchObject(hasWork("3 ignored files"));
  const { archive, rescued } = await used.remove({ force: true });
  expect(readFileSync(`${archive}/ignored/.env`, "utf8")).toBe("A=2");
  expect(readFileSync(`${archive}/ignored/data/line\nbreak`, "utf8")).toBe("rows");
  expect(rescued).toEqual([]);
});

test("the roles' documents are archived, and a link's target is left alone", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  s.write({ ".cst/work/spec.md": "The plan" });
  writeFiles(w.scratch, { "packages/x.js": "1" });
  symlinkSync(join(w.scratch, "packages"), join(s.worktree, "node_modules"));
  const { documents } = await s.remove();
  expect(readFileSync(`${documents}/spec.md`, "utf8")).toBe("The plan");
  expect([s.has(), existsSync(join(w.scratch, "packages/x.js"))]).toEqual([false, true]);
});

test("a submodule goes with its sandbox, unless it has commits of its own", async () => {
  const library = createWorkspace({ "lib.txt": "one" });
  const w = await sandboxProject();
  w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib");
  w.commit({});
  const plain = await w.add("plain");
  expect(plain.has("lib/lib.txt")).toBe(true);
  await plain.remove();
  expect(plain.has()).toBe(false);

  const s = await w.add("used");
  s.write({ "lib/lib.txt": "two" });
  s.git("-C", "lib", "commit", "-qam", "Inner");
  s.git("commit", "-qam", "Outer");
  await expect(s.remove({ keepBranch: true })).rejects.toMatchObject(hasWork("commits found only in lib"));
  const { rescued } = await s.remove({ force: true, keepBranch: true });
  expect(w.git("show", `${rescued[0]?.ref}:lib.txt`)).toBe("two");
});

test("a file written after the survey is not lost", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  beforeGit(w, `case "$*" in *"worktree remove"*) echo late > '${s.worktree}/late.txt';; esac`).here();
  await expect(s.remove()).rejects.toMatchObject(hasWork("late.txt"));
  expect(await w.list()).toMatchObject([{ state: "idle", uncommitted: ["late.txt"] }]);
});

test("when git cannot remove the worktree, nothing else deletes it", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  beforeGit(w, 'case "$*" in *"worktree remove"*) echo "Device busy" >&2; exit 1;; esac').here();
  await expect(s.remove({ force: true })).rejects.toMatchObject({
    code: "remove-failed",
    message: expect.stringContaining("Device busy"),
  });
  expect([s.has("a.txt"), w.branches()]).toEqual([true, ["cst/login", "main"]]);
});

test("a sandbox in use, a locked one and a foreign worktree survive even --all --force", async () => {
  const w = await sandboxProject();
  const [held, visited, locked, host, free] = await Promise.all(
    ["held", "visited", "locked", "host", "free"].map((name) => w.add(name)),
  );
  const foreign = join(w.scratch, "mine");
  w.git("worktree", "add", "-q", "-b", "cst/mine", foreign);
  w.git("worktree", "add", "-q", "--detach", `${host?.worktree}/inner`);
  locked?.git("worktree", "lock", ".");

  const { kept } = await holdSandbox(w.repository, "held", () =>
    useSandbox(w.repository, "visited", () => cleanSandboxes(w.repository, { all: true, force: true })),
  );
  expect(Object.fromEntries(kept.map(({ name, code }) => [name, code]))).toEqual({
    held: "sandbox-live",
    visited: "sandbox-live",
    locked: "worktree-foreign",
    host: "worktree-foreign",
  });
  expect([held, visited, locked, host, free].map((s) => s?.has())).toEqual([true, true, true, true, false]);
  expect(existsSync(join(foreign, "a.txt"))).toBe(true);
});

test("clean knows merged, squashed and rebased work, also after its lines changed again", async () => {
  const w = await sandboxProject();
  await w.add("fresh");
  await w.add("open", { "open.txt": "1" });
  await w.add("merged", { "merged.txt": "1" });
  const rebased = await w.add("rebased", { "rebased.txt": "1" });
  const squashed = await w.add("squashed", { "a.txt": "two\n" });
  squashed.commit({ "b.txt": "two\n" });
  const continued = await w.add("continued", { "continued.txt": "1" });
  const undone = await w.add("undone", { "undone.txt": "1" });
  undone.commit({ "undone.txt": null });
  for (const { branch } of [squashed, continued]) {
    w.git("merge", "-q", "--squash", branch);
    w.commit({}, "Squash");
  }
  continued.commit({ "continued.txt": "2" });
  w.git("merge", "-q", "--no-edit", "cst/merged");
  w.git("cherry-pick", rebased.tip);
  w.commit({ "a.txt": "three\n" });

  const { removed } = await cleanSandboxes(w.repository, {});
  expect(removed.map(({ name }) => name).sort()).toEqual(["merged", "rebased", "squashed"]);
  expect(w.branches()).toEqual(["cst/continued", "cst/fresh", "cst/open", "cst/undone", "main"]);
});

test("a deleted folder is cleaned only if its branch has nothing of its own; a broken one never", async () => {
  const w = await sandboxProject();
  for (const s of [await w.add("empty"), await w.add("full", { "a.txt": "two" })])
    rmSync(s.worktree, { recursive: true });
  const broken = await w.add("broken");
  rmSync(join(broken.worktree, ".git"));

  expect(await cleanSandboxes(w.repository, {})).toMatchObject({
    removed: [{ name: "empty" }],
    kept: [{ name: "full", code: "sandbox-has-work" }],
  });
  await expect(broken.remove({ force: true })).rejects.toMatchObject({ code: "worktree-broken" });
  expect(broken.has("a.txt")).toBe(true);
});

test("repeating a removal never moves on to a sandbox with a longer name", async () => {
  const w = await sandboxProject();
  await w.add("login-2");
  await (await w.add("login")).remove();
  expect(() => findSandbox(w.repository, "login")).toThrow("has been removed");
  expect(findSandbox(w.repository, "logi").name).toBe("login-2");
});
