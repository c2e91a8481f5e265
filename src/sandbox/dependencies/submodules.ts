import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomic } from "../../platform/files.js";
import { gitDirOf } from "../../platform/find-root.js";
import { git, gitList, resolveCommit } from "../../platform/git.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import type { Job } from "./job.js";

/**
 * Checks out each submodule from the user's own copy. `git submodule update` would use the network, and from
 * a worktree it writes the user's git config.
 */
export async function provideSubmodules(job: Job, parent = "."): Promise<string[]> {
  if (!existsSync(join(job.tree, parent, ".gitmodules"))) return [];
  const done: string[] = [];
  for (const entry of await gitList(join(job.tree, parent), ["ls-files", "-z", "--stage"])) {
    const [, commit, name] = /^160000 (\w+) 0\t(.+)/s.exec(entry) ?? [];
    if (!commit || !name) continue;
    job.signal?.throwIfAborted();
    const path = join(parent, name);
    done.push(...(await checkOut(job, path, commit)), ...(await provideSubmodules(job, path)));
  }
  return done;
}

async function checkOut(job: Job, path: string, commit: string): Promise<string[]> {
  const { source, tree, provided } = job;
  const part = `submodule:${path}`;
  const [theirs, ours] = [join(source, path), join(tree, path)];
  const before = existsSync(join(ours, ".git")) ? provided.parts[part]?.digest : undefined;
  if (before === commit || !isInside(tree, realTarget(ours))) return [];
  if (!existsSync(join(theirs, ".git")) || !(await resolveCommit(theirs, commit)))
    return [
      `left out submodule ${path}, which your checkout lacks (git submodule update --init --recursive)`,
    ];

  // Someone has checked it out by hand, and may have worked in it.
  if (!provided.parts[part] && existsSync(join(ours, ".git"))) return [];
  const kept = before ? [] : await job.setAside([path]);
  const head = before && (await resolveCommit(ours, "HEAD"));
  // Commits made on its detached HEAD would be held by nothing.
  if (head && !(await resolveCommit(theirs, head)))
    await git(ours, ["update-ref", `refs/cst/kept/${head}`, head]);
  await provided.make(part, commit, [], async () => {
    if (!before) {
      // Beside the tree's own git directory, where confined code cannot write.
      const gitDir = join(gitDirOf(tree), "cst-modules", encodeURIComponent(path));
      for (const stale of [gitDir, join(ours, ".git")]) rmSync(stale, { recursive: true, force: true });
      for (const folder of [dirname(gitDir), ours]) mkdirSync(folder, { recursive: true });
      await git(tree, ["clone", "--quiet", "--shared", "--bare", "--", theirs, gitDir]);
      await git(gitDir, ["config", "core.bare", "false"]);
      writeAtomic(join(ours, ".git"), `gitdir: ${gitDir}\n`);
    }
    await git(ours, ["checkout", "--quiet", "--detach", ...(before ? [] : ["--force"]), commit]);
  });
  return [...kept, `checked out submodule ${path}`];
}
