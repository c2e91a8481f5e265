import type { Forge } from "../../forges/forge.js";
import { Transfer } from "../../forges/transfer.js";
import { isShallow } from "../../platform/commits.js";
import { git, tryGit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { resolveBase } from "../../sandbox/base.js";
import { CstError } from "../../text/errors.js";
import { plural } from "../../text/text.js";

/** Marks the commit in which a batch merges the tasks that another needs. */
export const JOIN_TRAILER = "Cst-Needs:";

export interface BaseCommit {
  ref: string;
  commit: string;
}

/** The remote branch that work begun at `base` is meant for. */
export async function targetOf({ root }: Repository, forge: Forge, base: BaseCommit): Promise<string> {
  const branches = async (...filter: string[]) => {
    const prefix = `refs/remotes/${forge.base.name}/`;
    const refs = await git(root, ["for-each-ref", "--format=%(refname)", ...filter, prefix]);
    return refs
      .split("\n")
      .flatMap((ref) => (ref && ref !== `${prefix}HEAD` ? [ref.slice(prefix.length)] : []));
  };
  const [all, holders, upstream] = await Promise.all([
    branches(),
    branches("--contains", base.commit),
    tryGit(root, ["config", "--get", `branch.${base.ref}.merge`]),
  ]);
  const remote = [forge.base, forge.head].find(({ name }) => base.ref.startsWith(`${name}/`));
  const names = [
    base.ref.slice(remote ? remote.name.length + 1 : 0),
    upstream.stdout.replace("refs/heads/", ""),
  ];
  const named = names.find((name) => all.includes(name));
  if (named) return named;
  // A detached checkout, as on a CI runner, or a branch that was never pushed.
  const [only, ...others] = holders.filter((name) => !name.startsWith("cst/"));
  return only && others.length === 0 ? only : forge.defaultBranch;
}

/**
 * Refuses work whose base holds commits that were never pushed: they are the user's own, and would be
 * published under cst's receipt. `published` names more commits that the remote is known to have.
 * Gives the target's tip.
 */
export async function checkBase(
  repository: Repository,
  forge: Forge,
  { base, target, published = [] }: { base: BaseCommit; target?: string; published?: string[] },
): Promise<string> {
  const branch = target ?? (await targetOf(repository, forge, base));
  const tip = await tipOfTarget(repository, forge, branch);
  const remotes = [forge.base, forge.head].map(({ name }) => `--remotes=${name}`);
  const range = [base.commit, "--not", tip, ...published, ...remotes, "--"];
  // A batch's merge of published tasks holds nothing of its own.
  const others = ["--invert-grep", `--grep=^${JOIN_TRAILER}`];
  const count = Number(await git(repository.root, ["rev-list", "--count", ...others, ...range]));
  if (count === 0) return tip;
  throw new CstError(
    "base-unpushed",
    `The work starts from ${plural(count, "commit")} that ${forge.base.name} does not have, which a pull request would publish too.`,
    `Push your own commits first, or start from --base ${forge.base.name}/${branch}. To publish them with finished work: cst sandbox pr --with-base`,
  );
}

/** Where the work at `commit` left the remote's branch `target`. */
export async function forkPoint(repository: Repository, forge: Forge, target: string, commit: string) {
  const { root } = repository;
  const tip = await tipOfTarget(repository, forge, target);
  const isCutOff = !(await tryGit(root, ["merge-base", tip, commit])).ok && (await isShallow(root));
  if (isCutOff) await new Transfer(repository, forge.base, forge.signal).deepen(tip);
  return { ...(await resolveBase(repository, await git(root, ["merge-base", tip, commit]))), ref: target };
}

async function tipOfTarget(repository: Repository, forge: Forge, branch: string): Promise<string> {
  const tip = await new Transfer(repository, forge.base, forge.signal).tip(branch);
  if (tip) return tip;
  throw new CstError(
    "target-missing",
    `The remote ${forge.base.name} has no branch ${branch} to open a pull request against.`,
    "Push that branch first, or name another with --base or, for finished work, cst sandbox pr --target",
  );
}
