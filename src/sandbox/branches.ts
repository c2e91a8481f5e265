import { changedFiles, containsCommit, looseCommit, treeOf } from "../platform/commits.js";
import { git, gitFailed, gitList, tryGit } from "../platform/git.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import type { Sandbox } from "./record.js";

export interface Branch {
  /** `main`, or `origin/main`. */
  name: string;
  local: boolean;
  commit: string;
  tree: string;
  upstream: string;
  current: boolean;
}

/** Every local and remote branch by name, read at one moment. */
export type Branches = ReadonlyMap<string, Branch>;

/** How many of the base's commits are tried as the one that took a branch's changes in. */
const MOST_CANDIDATES = 30;
const MOST_PATHS = 100;
/** A branch's own line of commits that touch some paths, whatever the user has set for `git log`. */
const LOG_OF_PATHS = [
  ...["--literal-pathspecs", "-c", "log.follow=false"],
  ...["log", "--no-show-signature", "--first-parent", "-z"],
];

export async function readBranches({ root }: Repository): Promise<Branches> {
  const format = "--format=%(refname) %(objectname) %(tree) %(upstream:lstrip=2) %(HEAD)";
  const listing = await git(root, ["for-each-ref", format, "--sort=-refname", "refs/heads", "refs/remotes"]);
  return new Map(
    listing.split("\n").map((line) => {
      const [ref = "", commit = "", tree = "", upstream = "", mark] = line.split(" ");
      const name = ref.replace(/^refs\/\w+\//, "");
      return [
        name,
        { name, local: ref.startsWith("refs/heads/"), commit, tree, upstream, current: mark === "*" },
      ];
    }),
  );
}

/** The local branch that a sandbox's work is meant for: its base, or the one that follows a remote base. */
export function localBase(branches: Branches, { base }: Pick<Sandbox, "base">): Branch | undefined {
  const named = branches.get(base.ref);
  if (!named || named.local) return named;
  const namesake = branches.get(base.ref.replace(/^[^/]+\//, ""));
  return namesake?.local ? namesake : undefined;
}

/** The branches where a sandbox's work may have landed, its base first. */
export function destinations(branches: Branches, sandbox: Sandbox): Branch[] {
  const local = localBase(branches, sandbox) ?? [...branches.values()].find(({ current }) => current);
  const names = [sandbox.base.ref, local?.name, local?.upstream, sandbox.target];
  const found = names.flatMap((name) => (name && name !== sandbox.branch && branches.get(name)) || []);
  return found.filter(({ commit }, index) => found.findIndex((other) => other.commit === commit) === index);
}

export async function aheadBehind(root: string, tip: string, base: string) {
  if (tip === base) return { ahead: 0, behind: 0 };
  const counts = await git(root, ["rev-list", "--left-right", "--count", `${tip}...${base}`, "--"]);
  const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
  return { ahead, behind };
}

/** Merges two commits without a working tree. */
export async function mergeTrees(root: string, ours: string, theirs: string) {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { exitCode, stdout, stderr } = await tryGit(root, args);
  const [tree, ...conflicts] = stdout.split("\0").filter(Boolean);
  if (tree) return { tree, clean: exitCode === 0, conflicts };
  if (exitCode !== 129 && !stderr.includes("--write-tree")) throw gitFailed("git cannot merge", stderr);
  throw new CstError("git-too-old", "Merging a sandbox needs git 2.38 or later.", "Upgrade git.");
}

/** Merges into `ours` what `theirs` has changed since the commits `since`, and nothing that came with those. */
export async function mergeSince(root: string, ours: string, theirs: string, since: readonly string[]) {
  if (since.length === 0) return mergeTrees(root, ours, theirs);
  // Giving `ours` those commits as parents makes them the merge base, so git takes only what `theirs` changed after
  // them.
  return mergeTrees(root, await looseCommit(root, `${ours}^{tree}`, [ours, ...since]), theirs);
}

/** Where the work at `tip` begins, given that it is built on `bases`: one of their commits, or a merge of several. */
export async function startOf(
  root: string,
  tip: string,
  bases: readonly string[],
): Promise<string | undefined> {
  const { stdout } = await tryGit(root, ["merge-base", "--all", tip, ...bases]);
  let [start, ...others] = stdout.split("\n").filter(Boolean);
  if (!start) return undefined;
  for (const other of others)
    start = await looseCommit(root, (await mergeTrees(root, start, other)).tree, [start, other]);
  return start;
}

/**
 * Whether `base` took in all of `tip`'s changes under other commits, as a squash or a rebase does. What came
 * with the commits `since` is no part of those changes.
 */
export async function wasRewrittenInto(
  root: string,
  tip: string,
  base: string,
  since: readonly string[] = [],
): Promise<boolean> {
  const start = since.length > 0 && (await startOf(root, tip, [base, ...since]).catch(() => undefined));
  const range = start ? `${start}..${tip}` : `${base}...${tip}`;
  const changed = await tryGit(root, ["diff", "--name-only", "--no-renames", "-z", range, "--"]);
  const paths = changed.stdout.split("\0").filter(Boolean).slice(0, MOST_PATHS);
  // Commits that cancel each other out would seem to be contained in anything.
  if (paths.length === 0) return false;
  const format = ["--reverse", "--name-only", "--no-renames", "--format=/%H %T"];
  const log = await gitList(root, [...LOG_OF_PATHS, ...format, `${tip}..${base}`, "--", ...paths]);
  // Later commits may have changed the same lines again, so each commit is tried from the first by which all paths
  // were touched.
  const untouched = new Set(paths);
  const candidates: string[] = [];
  let commit = "";
  for (const field of log.map((each) => each.replace(/^\n/, ""))) {
    if (field.startsWith("/")) commit = field.slice(1);
    else untouched.delete(field);
    if (untouched.size === 0 && candidates.at(-1) !== commit) candidates.push(commit);
  }
  // If the branch is built on commits that the base has dropped, no base commit may touch its paths: try the base's
  // tip.
  if (start && candidates.length === 0) candidates.push(`${base} ${await treeOf(root, base)}`);
  for (const candidate of new Set([...candidates.slice(-1), ...candidates.slice(0, MOST_CANDIDATES)])) {
    const [id = "", tree = ""] = candidate.split(" ");
    if (await holdsChanges(root, { commit: id, tree }, tip, since)) return true;
  }
  return false;
}

/**
 * Whether `base`, having taken in the changes from `start` to `tip`, has since taken them back. Its newest commit
 * that has all of them or none decides, so a later edit of the same lines is no revert, and the revert of a revert restores them.
 */
export async function wasRevertedIn(
  root: string,
  start: string,
  tip: string,
  base: string,
): Promise<boolean> {
  const paths = (await changedFiles(root, start, tip)).slice(0, MOST_PATHS);
  if (paths.length === 0) return false;
  const format = [`-${MOST_CANDIDATES}`, "--format=%H %T %b"];
  const [own, log] = await Promise.all([
    git(root, ["rev-list", `${start}..${tip}`]),
    gitList(root, [...LOG_OF_PATHS, ...format, `${tip}..${base}`, "--", ...paths]),
  ]);
  const undoing = await looseCommit(root, `${start}^{tree}`, [tip]);
  for (const entry of log) {
    const [id = "", tree = ""] = entry.split(" ");
    // Without its history, in which git would find the changes merged already.
    const files = { commit: await looseCommit(root, tree, []), tree };
    if (await holdsChanges(root, files, tip, [start])) return false;
    // After a merge that resolved conflicts, the first such commit may be from before that merge.
    if (await holdsChanges(root, files, undoing, [tip]))
      return (await containsCommit(root, id, tip)) || !(await containsCommit(root, base, tip));
    // One commit of several was reverted, so what is left is not the work that was judged.
    const [, reverted] = /This reverts commit ([\da-f]{7,})/.exec(entry) ?? [];
    if (reverted && own.includes(reverted)) return true;
  }
  return false;
}

/** Whether a commit already has all that `theirs` changed after the commits `since`. */
export async function holdsChanges(
  root: string,
  { commit, tree }: Pick<Branch, "commit" | "tree">,
  theirs: string,
  since: readonly string[],
): Promise<boolean> {
  // An older git cannot tell, which only makes a removal ask for --force.
  const merged = await mergeSince(root, commit, theirs, since).catch(() => undefined);
  return !!merged?.clean && merged.tree === tree;
}
