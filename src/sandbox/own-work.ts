import type { Repository } from "../platform/repository.js";
import { type Branch, type Branches, localBase } from "./branches.js";
import { type Commit, commitsBetween, reflogOf } from "./history.js";
import { loadSandboxes, type Sandbox } from "./record.js";

/** The commits that a sandbox's branch has and a target lacks, parents before children. */
export interface Work {
  own: Commit[];
  /** Those that it only inherited: from a base that has since dropped them, or from another branch than the target. */
  inherited: Commit[];
}

/** Commits that a branch once had and has since dropped: the history of `had`, without that of `stillHas`. */
export interface CommitSource {
  had: string[];
  stillHas: string[];
}

/** Tells a sandbox's own work at `tip` from what it inherited and `target` must not get. */
export function ownWorkFor(
  repository: Repository,
  branches: Branches,
  sandbox: Sandbox,
  tip: string,
  target: Branch,
): Promise<Work> {
  const { root } = repository;
  const { base } = sandbox;
  return splitOwnWork(root, sandbox, tip, target.commit, async () => {
    const starts = [branches.get(base.ref), localBase(branches, sandbox)].filter((each) => !!each);
    const targetIsBase = starts.some(({ name }) => name === target.name);
    // Newer commits of the branch that the target follows come along, as a pull would bring them.
    const remoteBase = targetIsBase ? starts.find(({ local }) => !local) : undefined;
    const followed = remoteBase ?? branches.get(target.upstream);
    const [ofTarget, ofFollowed, ofOthers, needed] = await Promise.all([
      tipsSinceCreation(root, target, sandbox),
      followed && tipsSinceCreation(root, followed, sandbox),
      Promise.all(targetIsBase ? [] : starts.map((start) => tipsSinceCreation(root, start, sandbox))),
      targetIsBase ? neededBy(repository, branches, sandbox) : new Set<string>(),
    ]);
    const upstream = followed ? [followed.commit] : [];
    const [dropped, beneath] = await Promise.all([
      droppedCommits(root, target.commit, [
        { had: [ofTarget, ...ofOthers].flatMap(({ tips }) => tips), stillHas: [] },
        { had: ofFollowed?.tips ?? [], stillHas: upstream },
      ]),
      // Without a reflog, a commit that only the upstream has may be one that the user has amended away.
      droppedCommits(root, target.commit, [
        { had: [base.commit], stillHas: remoteBase || ofTarget.complete ? upstream : [] },
      ]),
    ]);
    // A batch task that needs several others starts from a merge of their branches, which is not inherited either.
    for (const { id, parents } of beneath)
      if (parents.length > 1 && parents.every((parent) => needed.has(parent))) needed.add(id);
    return [...dropped, ...beneath.filter(({ id }) => !needed.has(id))];
  });
}

/**
 * Splits the commits at `tip` that `target` lacks into own and inherited. `suspects` lists those that may be
 * inherited; it is slow, and called only if the branch's reflog does not show that all were made here.
 */
export async function splitOwnWork(
  root: string,
  { branch }: Pick<Sandbox, "branch">,
  tip: string,
  target: string,
  suspects: () => Promise<Commit[]>,
): Promise<Work> {
  if (tip === target) return { own: [], inherited: [] };
  const [commits, moves] = await Promise.all([
    commitsBetween(root, [tip], [target]),
    reflogOf(root, `refs/heads/${branch}`),
  ]);
  // Work that was landed and then taken off the base again is still the sandbox's own.
  const made = moves.filter(({ action }) => /^(commit|cherry-pick|revert|am)\b/.test(action));
  const own = new Set(made.map(({ id }) => id));
  if (commits.every(({ id }) => own.has(id))) return { own: commits, inherited: [] };

  const present = new Set(commits.map(({ id }) => id));
  const rebased = new Set(made.filter(({ id }) => !present.has(id)).map(({ signature }) => signature));
  const found = await suspects();
  const suspectIds = new Set(found.map(({ id }) => id));
  // `git rebase main` copies the commits that main has dropped along with the sandbox's own.
  const signatures = new Set(found.map(({ signature }) => signature));
  const work: Work = { own: [], inherited: [] };
  for (const commit of commits) {
    const { id, parents, signature } = commit;
    const isSuspect = suspectIds.has(id) || (signatures.has(signature) && !rebased.has(signature));
    if (isSuspect && !own.has(id) && !parents.some((parent) => own.has(parent))) work.inherited.push(commit);
    else work.own.push(commit);
    if (parents.some((parent) => own.has(parent))) own.add(id);
  }
  return work;
}

/** The command that leaves a sandbox with only its own commits, on top of `onto`. */
export function rebaseCommand(name: string, inherited: readonly Commit[], onto: string): string {
  return `cst sandbox exec ${name} -- git rebase --onto ${onto} ${inherited.at(-1)?.id.slice(0, 12)}`;
}

/** The commits that the sources had, and that neither they nor `target` have. */
export async function droppedCommits(
  root: string,
  target: string,
  sources: CommitSource[],
): Promise<Commit[]> {
  const lists = sources.map(({ had, stillHas }) => commitsBetween(root, had, [target, ...stillHas]));
  return (await Promise.all(lists)).flat();
}

/** Each commit that a branch has pointed to since the sandbox was made, and whether its reflog goes back that far. */
export async function tipsSinceCreation(
  root: string,
  branch: Branch,
  { createdAt }: Pick<Sandbox, "createdAt">,
) {
  const moves = await reflogOf(root, `refs/${branch.local ? "heads" : "remotes"}/${branch.name}`);
  const made = Math.floor(Date.parse(createdAt) / 1000);
  const before = moves.findIndex(({ seconds }) => seconds < made);
  const since = before === -1 ? moves : moves.slice(0, before + 1);
  return {
    tips: [branch.commit, ...since.map(({ id }) => id)],
    complete: moves.some(({ seconds }) => seconds <= made),
  };
}

/** For a batch task: the commits of the tasks that it needs, which may land with it. */
async function neededBy(repository: Repository, branches: Branches, sandbox: Sandbox): Promise<Set<string>> {
  const { root } = repository;
  const baseTip = branches.get(sandbox.base.ref)?.commit ?? sandbox.base.commit;
  const beneath = await commitsBetween(root, [sandbox.base.commit], [baseTip]);
  if (beneath.length === 0) return new Set();
  const needed = new Set<string>();
  for (const { name, base, branch } of loadSandboxes(repository).sandboxes) {
    const tip = branches.get(branch)?.commit;
    if (!tip || name === sandbox.name || base.ref !== sandbox.base.ref || base.commit === sandbox.base.commit)
      continue;
    for (const { id } of await commitsBetween(root, [tip], [base.commit])) needed.add(id);
  }
  return needed;
}
