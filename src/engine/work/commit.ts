import { containsCommit } from "../../platform/commits.js";
import { git, gitList, tryGit } from "../../platform/git.js";
import { addedSecrets } from "../../privacy/secrets/added.js";
import type { Run } from "../../runs/schema.js";
import { commitAll, type Snapshot } from "../../sandbox/commit.js";
import { addedLargeFiles } from "../../sandbox/large-files.js";
import type { ActiveRun } from "../active-run.js";

/** Ends the message of each commit that cst makes for a run. */
const RUN_TRAILER = /\n+Cst-Run: \S+$/;

/** Commits whatever a run's sandbox holds, marked as that run's. */
export function commitForRun(
  { id, sandbox }: Pick<Run, "id" | "sandbox">,
  message: string,
  allowLarge?: readonly string[],
  knownTip?: Snapshot,
): Promise<Snapshot> {
  return commitAll(sandbox, `${message}\n\nCst-Run: ${id}`, allowLarge, knownTip);
}

/**
 * Brings the sandbox's files up to commits that were put on its branch from elsewhere. Git leaves them as they
 * were, so the next commit would undo those commits.
 */
export async function followBranch({ sandbox, head }: Run, { commit }: Snapshot): Promise<void> {
  const { worktree } = sandbox;
  if (commit === head || !(await containsCommit(worktree, commit, head))) return;
  if (!(await tryGit(worktree, ["diff", "--cached", "--quiet", head, "--"])).ok) return;
  await tryGit(worktree, ["update-index", "-q", "--refresh"]);
  await git(worktree, ["read-tree", "-m", "-u", head, commit]);
}

/**
 * Once a secret or a very large file has been taken out, folds the commits that held it into one that does not. A person's
 * commits, and any that were pushed, are not cst's to rewrite: verification then names what they hold.
 */
export async function dropRemovedSecrets(run: ActiveRun, tip: Snapshot): Promise<Snapshot> {
  const { repository, state, plan } = run;
  const { worktree } = state.sandbox;
  const base = state.base.commit;
  const { allowLargeFiles } = plan.config;
  const added = await Promise.all([
    addedSecrets({ repository, base, commit: tip.commit, config: plan.config }),
    addedLargeFiles(repository.root, base, tip.commit, allowLargeFiles),
  ]);
  const tainted = new Set(added.flat().flatMap(({ onlyIn }) => onlyIn ?? []));
  if (tainted.size === 0) return tip;

  const log = ["log", "-z", "--reverse", "--no-show-signature", "--format=%H %P%n%B"];
  const unpushed = (await gitList(worktree, [...log, tip.commit, "--not", base, "--remotes", "--"])).map(
    (entry) => {
      const [, commit = "", parents = "", message = ""] = /^(\S+) (.*)\n([\s\S]*)/.exec(entry) ?? [];
      return { commit, parents, message: message.trim() };
    },
  );
  const first = unpushed.findIndex(({ commit }) => tainted.has(commit));
  const folded = first === -1 ? [] : unpushed.slice(first);

  const [oldest] = folded;
  if (!oldest || folded.some(({ parents, message }) => parents.includes(" ") || !RUN_TRAILER.test(message)))
    return tip;

  await git(worktree, ["reset", "--soft", oldest.parents]);
  const messages = folded.map(({ message }) => message.replace(RUN_TRAILER, ""));
  const snapshot = await commitForRun(state, messages.join("\n\n"), allowLargeFiles);
  run.emit(
    "info",
    `Folded ${folded.length} commits into one, so that the branch's history holds no removed secret or large file.`,
  );
  return snapshot;
}
