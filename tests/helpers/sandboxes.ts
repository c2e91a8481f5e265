import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { vi } from "vitest";
import { loadConfig } from "../../src/platform/config/load.js";
import { findProgram } from "../../src/platform/programs.js";
import { openRepository } from "../../src/platform/repository.js";
import { removeSandbox } from "../../src/workflows/cleanup/remove-sandbox.js";
import { mergeSandbox } from "../../src/workflows/land/merge.js";
import { createSandbox } from "../../src/workflows/sandboxes/create.js";
import { listSandboxes } from "../../src/workflows/sandboxes/list.js";
import { createWorkspace, writeFiles } from "./workspace.js";

/** A workspace whose sandboxes are made, listed, merged and removed in this process. */
export async function sandboxProject(files = {}, options = {}) {
  const w = createWorkspace({ "a.txt": "one\n", "b.txt": "one\n", ...files }, options);
  const repository = await openRepository(w.root);
  return {
    ...w,
    repository,
    list: async () => (await listSandboxes(repository)).sandboxes,
    branches: () => w.git("branch", "--format=%(refname:short)").split("\n"),
    /** Everything of the user's that a refusal must leave alone. */
    userState: () => [
      w.git("rev-parse", "HEAD"),
      w.git("status", "--porcelain", "--branch"),
      w.git("diff"),
      w.git("diff", "--cached"),
      w.git("stash", "list"),
    ],
    /** Makes a sandbox, with `changes` committed in it. */
    async add(name, changes = {}, more = {}) {
      const sandbox = await createSandbox({ repository, name, config: loadConfig(w.root), ...more });
      const git = (...args) => w.git("-C", sandbox.worktree, ...args);
      const write = (contents) => writeFiles(sandbox.worktree, contents);
      const commit = (contents, message = `Work on ${name}`) => {
        write(contents);
        git("add", "-A");
        git("commit", "-qm", message);
        return git("rev-parse", "HEAD");
      };
      return {
        ...sandbox,
        git,
        write,
        commit,
        tip: Object.keys(changes).length > 0 ? commit(changes) : sandbox.base.commit,
        has: (path = ".") => existsSync(join(sandbox.worktree, path)),
        merge: (flags = {}) => mergeSandbox({ repository, sandbox, checks: [], ...flags }),
        remove: (flags = {}) => removeSandbox({ repository, sandbox, ...flags }),
      };
    },
  };
}

/**
 * Puts the real git behind a script that first runs `shell`, in which `$GIT` is the real one and `$*` the
 * arguments. It applies in this process, and to a cst that is given the result as its environment.
 */
export function beforeGit({ scratch, env }, shell) {
  const folder = join(scratch, "bin");
  writeFiles(folder, { git: `#!/bin/sh\nGIT='${findProgram("git")}'\n${shell}\nexec "$GIT" "$@"\n` });
  chmodSync(join(folder, "git"), 0o755);
  const PATH = [folder, env.PATH].join(delimiter);
  return { env: { PATH }, here: () => vi.stubEnv("PATH", PATH) };
}
