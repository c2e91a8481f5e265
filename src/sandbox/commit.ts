import type { LargeFile } from "../evidence/gates/large-files.js";
import { AS_CST } from "../platform/commits.js";
import { git, gitList, nulTerminated, resolveCommit, tryGit } from "../platform/git.js";
import { CstError } from "../text/errors.js";
import { withoutTerminalCodes } from "../text/text.js";
import { providedPaths } from "./dependencies/record.js";
import { NEVER_COMMITTED } from "./generated.js";
import { tooLargeToCommit } from "./large-files.js";
import type { Sandbox } from "./record.js";

export interface Snapshot {
  commit: string;
  tree: string;
}

type SandboxFolder = Pick<Sandbox, "worktree" | "branch">;

/**
 * Commits everything in a sandbox that is the project's own, and gives the branch's tip, changed or not. Given
 * `allowLarge`, very large files that match none of its patterns stay uncommitted.
 */
export async function commitAll(
  sandbox: SandboxFolder,
  message: string,
  allowLarge?: readonly string[],
  knownTip?: Snapshot,
): Promise<Snapshot> {
  const { worktree } = sandbox;
  const [before, { added, modified }] = await Promise.all([
    knownTip ?? tipOf(sandbox),
    unstagedFiles(worktree),
  ]);
  if (added.length + modified.length === 0 && !(await hasStaged(worktree))) return before;
  const large = allowLarge ? await tooLargeToCommit(worktree, [...added, ...modified], allowLarge) : [];
  const paths = added.filter((path) => !large.some(({ file }) => file === path));
  const excluded = large.filter(({ file }) => modified.includes(file));
  await git(worktree, ["add", "--update", "--", ...excluded.map(({ file }) => `:(exclude,literal)${file}`)]);
  if (paths.length > 0) {
    await git(worktree, ["update-index", "--add", "--replace", "-z", "--stdin"], {
      input: nulTerminated(paths),
    });
  }
  if (!(await hasStaged(worktree))) return before;
  await commitStaged(worktree, message);
  return tipOf(sandbox);
}

/** The very large files that `commitAll` leaves uncommitted. */
export async function uncommittedLargeFiles(
  worktree: string,
  allow: readonly string[],
): Promise<LargeFile[]> {
  const { added, modified } = await unstagedFiles(worktree);
  return tooLargeToCommit(worktree, [...added, ...modified], allow);
}

/** Commits the index. Nobody is there to unlock a signing key, and CI machines often have no identity. */
export async function commitStaged(cwd: string, message: string): Promise<void> {
  const commit = ["commit", "--quiet", "--no-gpg-sign", "--cleanup=whitespace", "--file=-"];
  const options = { input: withoutTerminalCodes(message) };
  if (!(await tryGit(cwd, commit, options)).ok) await git(cwd, [...AS_CST, ...commit], options);
}

/** The tip of the sandbox's branch, which must be the one checked out. */
export async function tipOf({ worktree, branch }: SandboxFolder): Promise<Snapshot> {
  const [commit = "", tree = "", ref] = (
    await git(worktree, ["rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--"])
  ).split("\n");
  if (ref === `refs/heads/${branch}`) return { commit, tree };
  throw new CstError(
    "branch-switched",
    `${worktree} is no longer on its branch ${branch}.`,
    (await resolveCommit(worktree, `refs/heads/${branch}`))
      ? `Switch back in that folder: git switch ${branch}`
      : `It was renamed or deleted. Make it again in that folder: git switch -c ${branch}`,
    1,
  );
}

async function hasStaged(worktree: string): Promise<boolean> {
  return !(await tryGit(worktree, ["diff", "--cached", "--quiet"])).ok;
}

async function unstagedFiles(worktree: string): Promise<{ added: string[]; modified: string[] }> {
  const entries = await gitList(worktree, [...newFilesQuery(worktree), "--modified", "-t"]);
  // A file with a conflict is listed once for each side.
  const tagged = (tag: string) =>
    [...new Set(entries)].filter((entry) => entry.startsWith(tag)).map((entry) => entry.slice(2));
  return { added: tagged("?"), modified: tagged("C") };
}

/** Untracked files, without what cst or a tool put there. */
export function newFiles(worktree: string): Promise<string[]> {
  return gitList(worktree, newFilesQuery(worktree));
}

function newFilesQuery(worktree: string): string[] {
  const provided = providedPaths(worktree).map((path) => `/${path.replace(/[\\*?[\] ]/g, "\\$&")}`);
  // Patterns given here outrank every .gitignore, so un-ignoring `.env` cannot get it committed.
  const excludes = [...NEVER_COMMITTED, ...provided].map((pattern) => `--exclude=${pattern}`);
  return ["ls-files", "-z", "--others", "--exclude-standard", ...excludes];
}
