import { lstatSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { branchStatusOf } from "../../sandbox/branch-status.js";
import { readBranches } from "../../sandbox/branches.js";
import { reflogOf } from "../../sandbox/history.js";
import type { Sandbox } from "../../sandbox/record.js";
import { type UnsavedWork, unsavedWorkIn } from "../../sandbox/unsaved-work.js";
import { folderCondition, listWorktrees, usableWorktree, type Worktree } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { plural, someOf } from "../../text/text.js";

const ANY_REF = ["--branches", "--remotes", "--tags"];

/** What removing a sandbox would touch. */
export type RemovalImpact = Awaited<ReturnType<typeof removalImpactOf>>;

/** Looks at a sandbox before its removal. Throws where not even --force may go on. */
export async function removalImpactOf(repository: Repository, sandbox: Sandbox, keepBranch: boolean) {
  const { root } = repository;
  const { worktree, branch } = sandbox;
  const [worktrees, branches] = await Promise.all([listWorktrees(repository), readBranches(repository)]);
  const own = worktrees.find(({ path }) => path === worktree);
  refuseForeign(sandbox, worktrees, own);
  const present = folderCondition(sandbox) === "present";
  const tip = branches.get(branch)?.commit;
  const branchStays = keepBranch || worktrees.some((other) => other !== own && other.branch === branch);
  const count = async (commit: string, others: string[]) =>
    Number(await git(root, ["rev-list", "--count", commit, "--not", ...others, ...ANY_REF, "--"]));
  const detachedHead = own && !own.branch ? own.head : undefined;
  const [unsaved, onlyOnBranch, onlyOnHead, leftBehind] = await Promise.all([
    present ? unsavedWorkLeft(sandbox, root) : [],
    tip && !branchStays ? count(tip, [`--exclude=${branch}`]) : 0,
    detachedHead ? count(detachedHead, []) : 0,
    present ? commitsLeftBehind(worktree) : [],
  ]);
  // Commits that were there before the sandbox are not its work, though a ref will keep them too.
  const unmerged =
    onlyOnBranch > 0 &&
    tip !== sandbox.base.commit &&
    !(await branchStatusOf(repository, branches, sandbox)).mergedInto;
  const pathsOf = (kind: "ignored" | "output" | "built") =>
    unsaved.flatMap((work) => work[kind].map((file) => join(work.path, file)));
  const [ignored, output] = [pathsOf("ignored"), new Set(pathsOf("output"))];
  const notOutput = ignored.filter((path) => !output.has(path));
  const losses = [
    ...unsaved.flatMap(describe),
    listed("ignored file", notOutput),
    unmerged && `${plural(onlyOnBranch, "commit")} found only on ${branch}`,
    onlyOnHead > 0 && `${plural(onlyOnHead, "commit")} found only on its detached HEAD`,
  ].filter((loss) => typeof loss === "string");
  return {
    losses,
    /** False where only ignored files are at stake, which no merge takes. */
    canBeMerged: unmerged || onlyOnHead > 0 || unsaved.flatMap(describe).some(Boolean),
    unsaved,
    ignored,
    built: pathsOf("built"),
    registered: own !== undefined,
    tip,
    branchStays,
    /** Commits that would become unreachable. */
    orphans: {
      branch: onlyOnBranch > 0 && tip,
      "detached-head": onlyOnHead > 0 && detachedHead,
      ...Object.fromEntries(leftBehind.map((commit) => [`detached-${commit.slice(0, 7)}`, commit])),
    },
  };
}

/** Commits made on a detached HEAD that was then switched away from. Only the worktree's reflog has them. */
async function commitsLeftBehind(worktree: string): Promise<string[]> {
  const moves = await reflogOf(worktree, "HEAD");
  const left = moves.flatMap(
    ({ action }) => /^checkout: moving from ([\da-f]{40,}) /.exec(action)?.[1] ?? [],
  );
  if (left.length === 0) return [];
  const range = [...left, "--not", "HEAD", ...ANY_REF];
  const unreached = await git(worktree, ["rev-list", "--ignore-missing", ...range, "--"]);
  return unreached.split("\n").filter((commit) => left.includes(commit));
}

/** The files that a removal has deleted already are nobody's changes. */
async function unsavedWorkLeft({ worktree, checkout, removal }: Sandbox, root: string) {
  const unsaved = await unsavedWorkIn(worktree, checkout ?? root);
  if (!removal) return unsaved;
  return unsaved.map((work) => ({
    ...work,
    files: work.files.filter((file) => lstatSync(join(worktree, work.path, file), { throwIfNoEntry: false })),
  }));
}

function refuseForeign(sandbox: Sandbox, worktrees: Worktree[], own: Worktree | undefined): void {
  const { name, worktree } = sandbox;
  const refusal = (message: string, hint: string) => new CstError("worktree-foreign", message, hint);
  const condition = folderCondition(sandbox);
  if (condition === "broken") usableWorktree(sandbox, condition);
  if (condition === "present" && !own)
    throw refusal(
      `${worktree} is not a worktree of this repository.`,
      `If either was moved: git worktree repair ${worktree}`,
    );
  // Git locks a worktree while it adds it, and a crash leaves that lock.
  if (own?.locked && sandbox.ready)
    throw refusal(
      `Someone locked the worktree of ${name}.`,
      `Unlock it first: git worktree unlock ${worktree}`,
    );
  const inner = worktrees.find(({ path }) => path.startsWith(`${worktree}/`));
  if (inner)
    throw refusal(
      `${name} holds a worktree that cst did not make.`,
      `Remove that first: git worktree remove ${inner.path}`,
    );
}

function describe({ path, files, commits, operation }: UnsavedWork): (string | false)[] {
  const where = path === "." ? "" : ` in ${path}`;
  const paths = files.map((file) => join(path, file));
  return [
    listed("uncommitted file", paths),
    commits.length > 0 && `commits found only${where}`,
    operation !== undefined && `an unfinished ${operation}${where}`,
  ];
}

function listed(noun: string, paths: string[]): string | false {
  return paths.length > 0 && `${plural(paths.length, noun)}: ${someOf(paths)}`;
}
