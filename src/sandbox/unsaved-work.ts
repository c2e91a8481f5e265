import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, gitList, resolveCommit, tryGit } from "../platform/git.js";
import { isCredentialFile, isFile } from "../privacy/secrets/credential-files.js";
import { isEnvFile } from "../privacy/secrets/env-files.js";
import { newFiles } from "./commit.js";
import { builtIn, irreplaceable, likelyOutputIn } from "./generated.js";
import { tooLargeToCommit } from "./large-files.js";
import { allUncommittedIn } from "./uncommitted.js";
import { unfinishedOperation } from "./worktrees.js";

/** What a working tree, or a repository inside it, holds that exists nowhere else. */
export interface UnsavedWork {
  /** Relative to the sandbox; `.` for the sandbox itself. */
  path: string;
  files: string[];
  /** Files that stay out of git and may exist nowhere else. */
  ignored: string[];
  /** Those of `ignored` that are probably a tool's output, and so need no --force to remove. */
  output: string[];
  /** More files that stay out of git: those that a build seems to have written. */
  built: string[];
  /** Only for a nested repository: its commits, which would be deleted with the sandbox's folder. */
  commits: string[];
  operation?: string;
}

/** The unsaved work in a tree and in every repository inside it, the tree's own first. */
export async function unsavedWorkIn(worktree: string, checkout: string, path = "."): Promise<UnsavedWork[]> {
  const [tree, theirs] = [join(worktree, path), join(checkout, path)];
  const [{ files, repositories, others }, staged, stripped, commits] = await Promise.all([
    allUncommittedIn(tree),
    gitList(tree, ["ls-files", "-z", "--stage"]),
    strippedByFilters(tree),
    path === "." ? [] : commitsOnlyIn(tree, theirs),
  ]);
  const submodules = staged
    .flatMap((entry) => /^160000 .*?\t(.+)/s.exec(entry)?.[1] ?? [])
    .filter((name) => existsSync(join(tree, name)));
  const isRepository = (name: string) => existsSync(join(tree, name, ".git"));
  // Git says nothing about files in the folder of a submodule that was never checked out.
  const unseen = submodules.filter((name) => !isRepository(name)).map((name) => `${name}/`);
  const irreplaceableFiles = irreplaceable(tree, [...others, ...unseen], theirs);
  const built = new Set(irreplaceableFiles.filter(builtIn(tree)));
  const unexplained = irreplaceableFiles.filter((file) => !built.has(file));
  const onlyHere = irreplaceable(tree, stripped, theirs);
  const output = [...unexplained.filter(likelyOutputIn(tree)), ...onlyHere];
  const unfit = files.length > 0 ? await newFilesUnfitForGit(tree) : [];
  const ignored = [...new Set([...unexplained, ...onlyHere, ...unfit])];
  const found: UnsavedWork[] = [
    {
      path,
      files: files.filter((file) => !unfit.includes(file)),
      ignored,
      output,
      built: [...built],
      commits,
      operation: unfinishedOperation(tree),
    },
  ];
  for (const name of new Set([...repositories, ...submodules.filter(isRepository)]))
    found.push(...(await unsavedWorkIn(worktree, checkout, join(path, name))));
  return found;
}

/** Files that may hold more than git takes of them, as a notebook does its results under nbstripout. */
export async function strippedByFilters(tree: string): Promise<string[]> {
  // LFS and git-crypt give back all that they were given.
  const lossless = ["!filter", "-filter", "filter=lfs", "filter=git-crypt"].map(
    (each) => `:(exclude,attr:${each})`,
  );
  const filtered = (
    await gitList(tree, [
      "ls-files",
      "-z",
      "--stage",
      "--others",
      "--exclude-standard",
      "--",
      ".",
      ...lossless,
    ])
  ).flatMap((entry) => {
    // A new file is listed by its path alone.
    const [, blob, path] = /^(?:100\d+ (\w+) 0\t)?(.+)$/.exec(entry) ?? [];
    return path && isFile(join(tree, path)) ? { blob, path } : [];
  });
  if (filtered.length === 0) return [];
  const input = filtered.map(({ path }) => `${join(tree, path)}\n`).join("");
  const blobs = (await git(tree, ["hash-object", "--no-filters", "--stdin-paths"], { input })).split("\n");
  return filtered.filter(({ blob }, index) => blob !== blobs[index]).map(({ path }) => path);
}

/** New files to archive, not commit: very large ones, and credentials, which `git push --mirror` would publish. */
export async function newFilesUnfitForGit(tree: string): Promise<string[]> {
  const files = (await newFiles(tree)).filter((path) => !path.endsWith("/"));
  const large = new Set((await tooLargeToCommit(tree, files, [])).map(({ file }) => file));
  return files.filter((path) => large.has(path) || isEnvFile(path) || isCredentialFile(join(tree, path)));
}

/** The tips and stashes of an inner repository that neither the user's copy of it nor a remote has. */
async function commitsOnlyIn(tree: string, theirs: string): Promise<string[]> {
  const [tips, stashes] = await Promise.all([
    git(tree, ["rev-list", "--no-walk", "--all"]),
    tryGit(tree, ["rev-list", "--walk-reflogs", "refs/stash", "--"]),
  ]);
  let commits = `${tips}\n${stashes.stdout}`.split("\n").filter(Boolean);
  if (commits.length > 0 && existsSync(join(theirs, ".git")) && (await resolveCommit(theirs, "HEAD"))) {
    const answers = await git(theirs, ["cat-file", "--batch-check"], { input: `${commits.join("\n")}\n` });
    commits = answers.split("\n").flatMap((line) => /^(\w+) missing$/.exec(line)?.[1] ?? []);
  }
  if (commits.length === 0) return [];
  const unpushed = await git(tree, ["rev-list", "--stdin", "--not", "--remotes"], {
    input: `${commits.join("\n")}\n`,
  });
  const local = new Set(unpushed.split("\n"));
  return [...new Set(commits)].filter((commit) => local.has(commit));
}
