import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, gitEnvironment, gitFailed } from "../../platform/git.js";
import { supervise } from "../../platform/process.js";
import { findProgram } from "../../platform/programs.js";
import type { Repository } from "../../platform/repository.js";

/**
 * A commit holds only a pointer to a file in Git LFS, so an image that a run added would be gone with the runner.
 * This makes a blob of each that the commits since `base` added, and gives their lines for `git mktree`.
 */
export async function lfsEntries(
  { root, commonDir }: Repository,
  base: string,
  tip: string,
): Promise<string> {
  const store = join(commonDir, "lfs", "objects");
  if (!existsSync(store)) return "";
  const asText = ["--patch", "--text", "--no-textconv", "--no-ext-diff", "--no-color", "--format="];
  const pointers = await git(root, ["log", ...asText, "-G^oid sha256:", `${base}..${tip}`, "--"]);
  let entries = "";
  for (const id of new Set(pointers.match(/(?<=^\+oid sha256:)[\da-f]{64}$/gm))) {
    const file = join(store, id.slice(0, 2), id.slice(2, 4), id);
    if (!existsSync(file)) continue;
    entries += `100644 blob ${await git(root, ["hash-object", "-w", "--no-filters", file])}\tlfs-${id}\n`;
  }
  return entries;
}

/** Hands those blobs of a saved run's commit to Git LFS, which files each under its own digest, whatever it claims. */
export async function storeLfsObjects({ root }: Repository, commit: string): Promise<void> {
  if (!findProgram("git-lfs")) return;
  const listing = await git(root, ["ls-tree", commit]);
  for (const blob of listing.match(/(?<=^100644 blob )\w+(?=\tlfs-)/gm) ?? []) {
    const argv = ["/bin/sh", "-c", 'git cat-file blob "$0" | git lfs clean', blob];
    const { exitCode, output } = await supervise(argv, { cwd: root, env: gitEnvironment() });
    if (exitCode !== 0) throw gitFailed("Git LFS could not store a file of the saved run", output);
  }
}
