import { existsSync } from "node:fs";
import { join } from "node:path";
import { changedFiles, containsCommit, looseCommit, treeWithPaths } from "../../platform/commits.js";
import { git, gitList, resolveCommit, tryGit } from "../../platform/git.js";
import { listCommits } from "../../platform/git-queries.js";
import { lastChange } from "../../platform/real-path.js";
import type { Repository } from "../../platform/repository.js";
import type { RunRecorder } from "../../runs/recorder.js";
import type { Run } from "../../runs/schema.js";
import { mergeSince } from "../../sandbox/branches.js";
import { tipOf } from "../../sandbox/commit.js";
import { type AuditEntry, readAudit } from "../../sandbox/guard/audit.js";
import { type Commit, commitsBetween, describeCommit, reflogOf } from "../../sandbox/history.js";
import { undoPartialCheckout, untrackedInTheWay } from "../../sandbox/overwrites.js";
import { auditLogPath } from "../../sandbox/record.js";
import { commitEverything, describeFiles } from "../../sandbox/rescue.js";
import { uncommittedIn } from "../../sandbox/uncommitted.js";
import { strippedByFilters } from "../../sandbox/unsaved-work.js";
import { unfinishedOperation } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { someLines, someOf } from "../../text/text.js";
import { loadPlan } from "../plan/plan.js";
import { traitsOf, verifies } from "../steps/registry.js";

/** What a rewind is about to do to a sandbox's files. */
export interface Undoing {
  /** A commit of the sandbox as it stands, uncommitted edits included. */
  everything: string;
  /** The files as they are to be. */
  tree: string;
  /** The files whose edits are not the run's, and stay. */
  kept: string[];
  /** What is not the run's and goes all the same, by force. */
  setAside: string[];
  /** Files that go and that no commit holds whole: ignored ones in the way, and those that a clean filter strips. */
  overwritten: string[];
}

/** The subjects under which cst commits the edits that it finds in a sandbox. */
const FOUND_EDITS = ["Continue by hand", "Keep edits from before a rewind"];
const MOST_LISTED = 20;
const FILES_OF_COMMIT = ["diff-tree", "-r", "--root", "--no-commit-id", "--name-only", "-z"];

/** Works out how to take back what a run did since the commit `to`, and nothing else. Changes nothing. */
export async function planUndo(
  repository: Repository,
  state: Run,
  to: string,
  force: boolean,
): Promise<Undoing> {
  const { worktree } = state.sandbox;
  const { commit: tip } = await tipOf(state.sandbox);
  const [everything, { foreign, edits }] = await Promise.all([
    commitEverything(worktree),
    sortCommits(state, tip, to),
  ]);
  const byRun = await unfinishedWorkOf(repository, state);
  const uncommitted = (await changedFiles(worktree, tip, everything)).filter((path) => !byRun?.(path));
  if (uncommitted.length > 0) {
    const tree = await treeWithPaths(worktree, tip, everything, uncommitted);
    edits.push([tip, await looseCommit(worktree, tree, [tip])]);
  }
  const edited = await Promise.all(edits.map(([before, after]) => changedFiles(worktree, before, after)));

  const mixed = await mixedInEdits(state, to, tip, new Set(edited.flat()));
  const operation = unfinishedOperation(worktree);
  const others = [
    ...foreign.map((commit) => `the commit ${describeCommit(commit)}`),
    ...(mixed.length > 0 ? [`edits to ${describeFiles(mixed)}, which were committed with the run's`] : []),
    ...(operation ? [`an unfinished ${operation}`] : []),
  ];
  const refusal = (lines: string[]) =>
    new CstError(
      "rewind-has-work",
      `Rewinding ${state.id} would take back work that is not the run's:\n  ${someLines(lines, MOST_LISTED).join("\n  ")}`,
      `Nothing was changed. To go on from here: cst compose resume ${state.id} --message "<what to change>"\nTo set that work aside under a ref, rewind again with --force`,
      1,
    );
  for (const [index, { id }] of foreign.entries()) {
    const files = await gitList(worktree, [...FILES_OF_COMMIT, id]);
    if (files.length > 0) others[index] += ` (${someOf(files)})`;
    if (index === MOST_LISTED) break;
  }
  if (others.length > 0 && !force) throw refusal(others);

  let result = to;
  for (const [before, after] of force ? [] : edits) {
    const { tree, clean, conflicts } = await mergeSince(worktree, result, after, [before]);
    if (!clean) throw refusal([`edits that build on the run's, in ${describeFiles(conflicts)}`]);
    result = await looseCommit(worktree, tree, [result]);
  }
  if (force && edits.length > 0) others.push(`edits to ${describeFiles([...new Set(edited.flat())])}`);
  const changing = new Set(await changedFiles(worktree, everything, result));
  const stripped = (await strippedByFilters(worktree)).filter((path) => changing.has(path));
  return {
    everything,
    tree: `${result}^{tree}`,
    kept: await changedFiles(worktree, to, result),
    setAside: others,
    overwritten: [...(await untrackedInTheWay(worktree, everything, result)), ...stripped],
  };
}

/** Leaves the branch at `to`, with the kept edits uncommitted. Cut short at any point, a rewind can be repeated. */
export async function undo(worktree: string, { everything, tree }: Undoing, to: string): Promise<void> {
  // With the new files in the index, git deletes those that go; with their times, it rewrites none that stay.
  await git(worktree, ["read-tree", "--reset", "--no-recurse-submodules", everything]);
  await tryGit(worktree, ["update-index", "-q", "--refresh"]);
  await git(worktree, ["read-tree", "--reset", "-u", "--no-recurse-submodules", tree]).catch(
    async (error) => {
      // A half-written file would pass for a person's edit.
      await undoPartialCheckout(worktree, await changedFiles(worktree, everything, tree));
      throw error;
    },
  );
  await git(worktree, ["reset", "--quiet", "--mixed", "--no-recurse-submodules", to]);
}

/** Notes what a person has edited while a run was stopped in mid-step, as the step's commit will hold that too. */
export async function noteEditsByHand(recorder: RunRecorder): Promise<void> {
  const { repository, state } = recorder;
  const { worktree } = state.sandbox;
  const byRun = await unfinishedWorkOf(repository, state);
  const on = byRun && existsSync(join(worktree, ".git")) && (await resolveCommit(worktree, "HEAD"));
  if (!byRun || !on) return;
  const paths = (await uncommittedIn(worktree)).files.filter((path) => !byRun(path));
  const editsByHand = [...(state.editsByHand ?? []), { on, paths }];
  if (paths.length > 0) recorder.stage({ type: "updated", fields: { editsByHand } });
}

/** The notes of edits that were made before the commit `to`. */
export async function editsBefore({ editsByHand = [], sandbox }: Run, to: string) {
  const later = await Promise.all(editsByHand.map(({ on }) => containsCommit(sandbox.worktree, on, to)));
  return editsByHand.filter((_, index) => !later[index]);
}

/** The files with such edits that going back to `to` would change, except those whose edits stand `apart`. */
async function mixedInEdits(state: Run, to: string, tip: string, apart: Set<string>) {
  const { worktree } = state.sandbox;
  const earlier = await editsBefore(state, to);
  const mixed = new Set<string>();
  for (const { on, paths } of state.editsByHand?.filter((each) => !earlier.includes(each)) ?? []) {
    const changed = new Set(await changedFiles(worktree, on, tip));
    for (const path of paths) if (on === tip || changed.has(path)) mixed.add(path);
  }
  return [...mixed].filter((path) => !apart.has(path));
}

/** Of the commits since `to`: those of people and other runs, and the two ends of each that holds a person's edits. */
async function sortCommits({ id, sandbox: { worktree, branch } }: Run, tip: string, to: string) {
  const [commits, moves, marks] = await Promise.all([
    commitsBetween(worktree, [tip], [to]),
    reflogOf(worktree, `refs/heads/${branch}`),
    listCommits(worktree, `${to}..${tip}`),
  ]);
  // A saved run whose name was taken got a number when it was loaded.
  const names = [id, id.replace(/-\d+$/, "")];
  const marked = new Set(
    marks.filter(({ run }) => names.includes(run.split(",")[0] ?? "")).map((mark) => mark.id),
  );
  // An amended commit keeps the run's trailer, and so does one that a person has folded others into.
  for (const { id: commit, action } of moves)
    if (/^(commit \(amend\)|rebase)/.test(action)) marked.delete(commit);
  const foreign: Commit[] = commits.filter((commit) => !marked.has(commit.id));
  const edits = commits
    .filter((commit) => marked.has(commit.id) && FOUND_EDITS.includes(commit.subject))
    .map(({ id: commit, parents: [parent = to] }): [string, string] => [parent, commit]);
  return { foreign, edits };
}

/** Tells the uncommitted paths that the run left when it was stopped in the middle of a step, if it was. */
async function unfinishedWorkOf(
  repository: Repository,
  state: Run,
): Promise<((path: string) => boolean) | undefined> {
  const index = state.steps.findIndex(({ status }) => status === "running");
  const step = loadPlan(repository, state.id).steps[index];
  if (!step) return undefined;
  const isCommand = traitsOf(step).edits === "command";
  const call = state.calls.findLast((each) => each.step === index);
  const round = state.rounds.findLast((each) => each.step === index);
  const isMidway = isCommand || (call && (!verifies(step) || !call.closed || !round?.commit));
  if (!isMidway || state.ending?.code === "rewound") return undefined;
  // A shell command that was killed leaves no sign of when it stopped.
  if (isCommand && !state.ending) return () => true;

  let last: AuditEntry | undefined;
  if (!state.ending)
    for await (const entry of readAudit(auditLogPath(repository, state.sandbox.name)))
      if (entry.session === call?.session) last = entry;
  const until = Math.max(Date.parse(state.updatedAt), last ? Date.parse(last.time) : 0);
  const wasWriting = (path: string) => last?.tool !== "Read" && !!last?.subject.includes(path);
  return (path) => lastChange(join(state.sandbox.worktree, path)) <= until || wasWriting(path);
}
