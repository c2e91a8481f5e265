import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../src/platform/repository.js";
import { resolveBase } from "../../src/sandbox/base.js";
import { commitAll } from "../../src/sandbox/commit.js";
import { ensureWorktree, reserveSandbox } from "../../src/sandbox/create.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

async function create(w, name, ref?) {
  const repository = await openRepository(w.root);
  const sandbox = await reserveSandbox(repository, { name, base: await resolveBase(repository, ref) });
  await ensureWorktree(repository, sandbox);
  return { repository, sandbox };
}

test("sixteen sandboxes of one name at once all succeed, each on its own branch", async () => {
  const w = createWorkspace();

  const made = await Promise.all(Array.from({ length: 16 }, () => create(w, "same")));

  expect(made.filter(({ sandbox }) => existsSync(join(sandbox.worktree, "README.md")))).toHaveLength(16);
  expect(w.git("branch", "--list", "cst/*").split("\n")).toHaveLength(16);
});

test("a branch that other work holds is never reused, and a new one has no upstream", async () => {
  const w = createWorkspace();
  w.git("branch", "cst/login");
  w.git("remote", "add", "origin", w.root);
  w.git("fetch", "--quiet", "origin");

  const { sandbox } = await create(w, "login", "origin/main");

  expect(sandbox).toMatchObject({ branch: "cst/login-2", base: { ref: "origin/main" } });
  expect(w.git("for-each-ref", "--format=%(upstream)", "refs/heads/cst/login-2")).toBe("");
});

test("a checkout that a crash cut short is finished, and a finished one is never reset", async () => {
  const w = createWorkspace();
  const { repository, sandbox } = await create(w, "half");
  rmSync(join(sandbox.worktree, "README.md"));

  await ensureWorktree(repository, { ...sandbox, ready: false });
  expect(existsSync(join(sandbox.worktree, "README.md"))).toBe(true);
  writeFiles(sandbox.worktree, { "README.md": "edited" });
  await ensureWorktree(repository, sandbox);

  expect(readFileSync(join(sandbox.worktree, "README.md"), "utf8")).toBe("edited");
});

test("a commit takes edits, deletions, odd names and a file that became a folder", async () => {
  const w = createWorkspace({ a: "a", b: "b", c: "c" });
  const { sandbox } = await create(w, "edits");
  writeFiles(sandbox.worktree, { a: "edited", b: null, c: null, "c/inner": "x", "-new é*\n.txt": "x" });

  const { commit } = await commitAll(sandbox, "# Not a comment");

  expect(w.git("ls-tree", "-rz", "--name-only", commit).split("\0")).toEqual([
    "-new é*\n.txt",
    "a",
    "c/inner",
    "",
  ]);
  expect(w.git("log", "-1", "--format=%s", commit)).toBe("# Not a comment");
  expect((await commitAll(sandbox, "Nothing")).commit).toBe(commit);
});

test("nothing is committed to a branch that someone switched the sandbox to", async () => {
  const w = createWorkspace();
  const { sandbox } = await create(w, "moved");
  w.git("-C", sandbox.worktree, "switch", "--quiet", "-c", "mine");
  writeFiles(sandbox.worktree, { "README.md": "edited" });

  await expect(commitAll(sandbox, "Edit")).rejects.toMatchObject({ code: "branch-switched" });
});
