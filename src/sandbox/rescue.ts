import { existsSync, linkSync, lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { looseCommit } from "../platform/commits.js";
import { copyEntry, removeFile } from "../platform/folders.js";
import { git, resolveCommit } from "../platform/git.js";
import { WORK_FOLDER } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { plural, slugify, someOf } from "../text/text.js";
import { filesBelow } from "./generated.js";
import { keepCommit, startOfWork } from "./keep-commit.js";
import type { Sandbox } from "./record.js";
import { snapshotTrees } from "./uncommitted.js";
import { newFilesUnfitForGit, type UnsavedWork } from "./unsaved-work.js";
import { rebaseNote } from "./worktrees.js";

export interface Rescued {
  what: string;
  /** For work with a secret, which gets no ref, the id of its commit. */
  ref: string;
}

const NAMED_IN_FOLDER = 8;
const MOST_NAMED = 40;
/** What cst itself puts beside the documents. */
const MARKS = [".gitignore", ".setup-done"];

/** Commits each tree's unsaved work, under refs that begin with `prefix`. Ignored files stay out of git. */
export async function rescueUnsavedWork(
  repository: Repository,
  { worktree, branch }: Pick<Sandbox, "worktree" | "branch">,
  unsaved: UnsavedWork[],
  prefix: string,
): Promise<Rescued[]> {
  const rescued: Rescued[] = [];
  for (const [index, { path, files, commits, operation }] of unsaved.entries()) {
    if (files.length + commits.length === 0 && !operation) continue;
    const tree = join(worktree, path);
    const commit = await commitEverything(tree, commits);
    const ref = path === "." ? `${prefix}/uncommitted` : `${prefix}/inner-${index}-${slugify(path)}`;
    if (path !== ".") {
      await git(tree, ["update-ref", ref, commit]);
      await fetchInto(worktree, tree, commit, ref);
    }
    const start = await startOfWork(tree, commit, path === "." ? branch : undefined);
    rescued.push({
      what: path === "." ? "uncommitted changes" : `the work in ${path}`,
      ref: await keepCommit(repository, { commit, ref, start }),
    });
  }
  return rescued;
}

/** Keeps the roles' documents in `work/` in the archive, a build's files in `output/`, and the rest in `ignored/`. */
export async function archiveFiles(
  worktree: string,
  { ignored, built }: Pick<UnsavedWork, "ignored" | "built">,
  archive: string,
): Promise<void> {
  const work = join(worktree, WORK_FOLDER);
  const documents = existsSync(work) ? filesBelow(work, ".").filter((path) => !MARKS.includes(path)) : [];
  await keepFiles(work, documents, join(archive, "work"));
  await keepFiles(worktree, ignored, join(archive, "ignored"));
  await keepFiles(worktree, built, join(archive, "output"));
}

/** Hard-links or copies files into `archive`, so that the tree stays whole if the removal stops here. */
export async function keepFiles(tree: string, paths: readonly string[], archive: string): Promise<void> {
  for (const path of paths) {
    const [from, to] = [join(tree, path), join(archive, path)];
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    // An earlier attempt may have got this far.
    removeFile(to);
    // On macOS, a hard link to a symbolic link would be one to its target.
    if (lstatSync(from).isSymbolicLink() || !hardLink(from, to))
      await copyEntry(from, to, { verbatimSymlinks: true, preserveTimestamps: true });
  }
}

/** False where the two are on different file systems, or on one that has no hard links. */
function hardLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}

/** Names files, with a count for each folder that has many, so that those cannot crowd out the single ones. */
export function describeFiles(paths: readonly string[]): string {
  const names = (below: readonly string[], depth: number): string[] => {
    const groups = new Map<string, string[]>();
    for (const path of below) {
      const name = path.split("/", depth).join("/");
      (groups.get(name) ?? groups.set(name, []).get(name))?.push(path);
    }
    return [...groups].flatMap(([name, files]) => {
      if (files.length <= NAMED_IN_FOLDER) return files;
      const parts = names(files, depth + 1);
      return parts.length <= NAMED_IN_FOLDER ? parts : `${name}/ (${plural(files.length, "file")})`;
    });
  };
  return someOf(names(paths, 1), MOST_NAMED);
}

/** A commit of the files as they stand. As in a stash, its first parent is HEAD and a later one is the index. */
export async function commitEverything(tree: string, tips: string[] = []): Promise<string> {
  const [head, { files, staged }] = await Promise.all([
    resolveCommit(tree, "HEAD"),
    snapshotTrees(tree, await newFilesUnfitForGit(tree)),
  ]);
  const index = staged && (await looseCommit(tree, staged, [head], "Staged work"));
  const setAside = [rebaseNote(tree, "autostash"), await resolveCommit(tree, "MERGE_AUTOSTASH")];
  return looseCommit(tree, files, [head, index, ...setAside, ...tips]);
}

/** Copies a commit from the repository at `from`, and keeps it under `ref`. */
export async function fetchInto(worktree: string, from: string, commit: string, ref: string): Promise<void> {
  const flags = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
  // Only version 2 of the protocol gives a commit that no ref names.
  const settings = ["-c", "protocol.file.allow=always", "-c", "protocol.version=2"];
  await git(worktree, [...settings, "fetch", ...flags, from, `${commit}:${ref}`]);
  // Git declines a shallow history with no more than a warning.
  if (await resolveCommit(worktree, ref)) return;
  throw new CstError(
    "rescue-failed",
    `The work in ${from} could not be saved, so the sandbox stays as it is.`,
    "Push it, or move that folder away, then try again.",
    1,
  );
}
