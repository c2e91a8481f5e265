import { join } from "node:path";
import { quote } from "shlex";
import type { Verification } from "../../evidence/evidence.js";
import type { Row } from "../../evidence/gate.js";
import { succeeded } from "../../evidence/outcome.js";
import type { Verdict } from "../../evidence/verdict.js";
import { withLease } from "../../platform/lease.js";
import { acquireLock } from "../../platform/lock.js";
import type { Repository } from "../../platform/repository.js";
import type { Run } from "../../runs/schema.js";
import { loadRun } from "../../runs/store.js";
import { readBranches } from "../../sandbox/branches.js";
import { builtIn, haveSameContent, madeInSandbox } from "../../sandbox/generated.js";
import { noteReproduced } from "../../sandbox/origin/tool-activity.js";
import { ownWorkFor } from "../../sandbox/own-work.js";
import { type Sandbox, sandboxNames, saveSandbox, userSide } from "../../sandbox/record.js";
import { uncommittedIn } from "../../sandbox/uncommitted.js";
import { conditionOf } from "../../sandbox/worktrees.js";
import { asExpected, usageError } from "../../text/errors.js";
import { asLines, sentence, slugify } from "../../text/text.js";
import { type Removal, removeOwned } from "../cleanup/remove-sandbox.js";
import { ownSandbox } from "../sandboxes/locks.js";
import { decidingRun, indexRuns, runsOfSandbox } from "../sandboxes/run-index.js";
import { type CheckOptions, checkMerge } from "./checks.js";
import { type BuiltMerge, buildMerge, type MergeShape } from "./commit.js";
import { land, readyToLand } from "./move-base.js";
import { mergeTargetOf, prepareSource, type SourceOptions } from "./source-and-target.js";
import { carrySubmodules } from "./submodules.js";

export interface MergeOptions extends CheckOptions, SourceOptions, Omit<MergeShape, "title"> {
  sandbox: Pick<Sandbox, "name">;
  into?: string;
  keep?: boolean;
  /** Lands the work though its last run did not end verified or done. */
  allowUnfinished?: boolean;
}

interface MergeEnding {
  /** Only `merged` has changed a branch. */
  outcome: "merged" | "failed" | "blocked";
  code: string;
  reason: string;
  hint: string | null;
}

/** What a merge has done before it begins. Each stage fills in its part. */
const NOTHING_DONE = {
  how: null as BuiltMerge["how"] | null,
  /** The commit that was checked. */
  commit: null as string | null,
  verification: null as Verification | null,
  rows: [] as Row[],
  /** The working tree that was updated. */
  checkout: null as string | null,
  leftOut: [] as string[],
  /** Files that commits leave out, though no tool is known to have made them. */
  leftOutIgnored: [] as string[],
  /** What the sandbox had only inherited, and the target did not get. */
  leftOutCommits: [] as { commit: string; subject: string }[],
  removal: null as Removal | null,
  /** Why the sandbox is still there, after a merge that was to remove it. */
  keptBecause: null as string | null,
};

/** `before` is the tip that `into` had. */
export type Merge = MergeEnding & Record<"name" | "branch" | "into" | "before", string> & typeof NOTHING_DONE;

/** Lands a sandbox's work once the merged result has passed the checks, then removes the sandbox. */
export async function mergeSandbox(request: MergeOptions): Promise<Merge> {
  if ([request.message, ...(request.checks ?? [])].some((text) => text?.trim() === ""))
    throw usageError("--message or --check is empty.", "Give it some text, or leave it out.");
  const options = { ...request, repository: userSide(request.repository) };
  const { repository } = options;
  return ownSandbox(repository, options.sandbox.name, async (sandbox) => {
    const merge = await withMergeLock(options, () => mergeOwned(options, sandbox));
    if (merge.outcome !== "merged" || options.keep) return merge;
    try {
      return { ...merge, removal: await removeOwned(repository, sandbox, { mergedInto: merge.into }) };
    } catch (error) {
      const { message, hint } = asExpected(error);
      return { ...merge, keptBecause: message, hint: asLines([hint, merge.hint]) };
    }
  });
}

async function mergeOwned(options: MergeOptions, sandbox: Sandbox): Promise<Merge> {
  const { repository } = options;
  const { name, branch } = sandbox;
  const { runs: everyRun, damaged } = indexRuns(repository);
  const indexed = runsOfSandbox(sandbox, everyRun);
  const runs = indexed.map(({ id }) => loadRun(repository, id));
  const last = runs.find(({ id }) => id === decidingRun(indexed)?.id);
  const branches = await readBranches(repository);
  const target = mergeTargetOf(branches, sandbox, options.into);
  const merge = { name, branch, into: target.name, before: target.commit, ...NOTHING_DONE };
  const merged = (code: string, reason: string): Merge => ({
    outcome: "merged",
    code,
    reason,
    hint: null,
    ...merge,
  });
  const already = merged("already-merged", `${target.name} already has everything on ${branch}.`);
  // A merge that was killed after it deleted the branch has only its record left to remove.
  if (sandbox.removal?.mergedInto === target.name && !branches.has(branch)) return already;
  const unfinished =
    !options.allowUnfinished && (unfinishedRun(last) ?? unreadableRun(repository, name, damaged));
  if (unfinished) return { ...unfinished, ...merge };

  const { tip, leftOut } = await prepareSource(repository, sandbox, options);
  const title = runs.findLast(({ rounds }) => rounds.length > 0)?.title;
  const work = await ownWorkFor(repository, branches, sandbox, tip, target);
  const built = await buildMerge(repository.root, sandbox, { ...work, tip }, target, { ...options, title });
  // Noted before the landing, so that a crash after it still leaves the sandbox known as merged.
  saveSandbox(repository, Object.assign(sandbox, { target: target.name }));
  if (!built) return { ...already, leftOut };

  // Asked now as well as later, to spare the user a wait for checks that cannot lead anywhere.
  await readyToLand(repository, target, built.commit);
  const submodules = await carrySubmodules(repository.root, sandbox.worktree, target.commit, built.commit);
  const { worktree } = sandbox;
  const others = conditionOf(sandbox) === "present" ? (await uncommittedIn(worktree)).others : [];
  const made = others.length > 0 ? madeInSandbox(worktree, others, repository.root) : [];
  const isBuilt = made.length > 0 ? builtIn(worktree) : undefined;
  let ignored = made.filter((path) => !isBuilt?.(path));
  const afterChecks = async (tree: string) => {
    const reproduced = new Set(
      made.filter((path) => haveSameContent(join(worktree, path), join(tree, path))),
    );
    noteReproduced(worktree, [...reproduced]);
    ignored = ignored.filter((path) => !reproduced.has(path));
  };
  const sides = { base: target.commit, tip, commit: built.commit };
  const checked = await checkMerge({ ...options, afterChecks }, runs, sides);
  const { verification, rows } = checked;
  if (!succeeded(checked.outcome))
    return { ...refusal(checked, name), ...merge, ...built, verification, rows };
  options.signal?.throwIfAborted();
  const checkout = (await land(repository, target, built.commit, `cst sandbox merge ${name}`)) ?? null;
  return {
    ...merged("merged", `Merged ${branch} into ${target.name}.`),
    ...built,
    verification,
    rows,
    checkout,
    leftOut,
    leftOutIgnored: ignored,
    leftOutCommits: work.inherited.map(({ id, subject }) => ({ commit: id, subject })),
    hint:
      checkout && submodules.length > 0
        ? `As after any merge, submodules are yours to update: git submodule update --init --recursive -- ${submodules.map(quote).join(" ")}`
        : null,
  };
}

/** Merges take turns, so that each is checked against what the one before it landed. */
async function withMergeLock<T>({ repository, signal, onProgress }: MergeOptions, work: () => Promise<T>) {
  for (let tries = 0; ; tries++) {
    signal?.throwIfAborted();
    const lock = await acquireLock(join(repository.stateDir, "merge.lock"), 250);
    if (lock) return withLease(lock.fd, work).finally(lock.release);
    if (tries === 0) onProgress?.("Waiting for another merge");
  }
}

function unfinishedRun(run: Run | undefined): MergeEnding | undefined {
  if (!run || succeeded(run.ending?.outcome)) return undefined;
  return {
    outcome: "blocked",
    code: "run-unfinished",
    reason: `Run ${run.id} ${run.ending ? `ended ${run.ending.outcome}: ${run.ending.reason}` : "was killed before it ended."}`,
    hint: `Finish it: cst compose resume ${run.id}\nOr land the work as it is: merge again with --allow-unfinished`,
  };
}

/** A damaged run cannot say where it worked or how it ended, but its id comes from its sandbox's name. */
function unreadableRun(repository: Repository, name: string, damaged: string[]): MergeEnding | undefined {
  const id = damaged.find(
    (each) =>
      each === name ||
      (each.replace(/-[0-9a-f]{4}$/, "") === slugify(name, 32) && !sandboxNames(repository).includes(each)),
  );
  if (!id) return undefined;
  return {
    outcome: "blocked",
    code: "run-unfinished",
    reason: `The state of run ${id} is damaged, so cst cannot tell how it ended.`,
    hint: `Read the change: cst sandbox diff ${name}\nTo land it as it is, merge again with --allow-unfinished`,
  };
}

function refusal({ outcome, code, reason, hint, objections }: Verdict, name: string): MergeEnding {
  const fix = `Fix it in the sandbox, commit, then merge again: cd "$(cst sandbox path ${name})"`;
  if (outcome === "failed") return { outcome, code, reason: sentence(reason), hint: hint ?? fix };
  const flags = objections.flatMap(({ flags = [] }) => flags).join(" ");
  const read = `Read the change: cst sandbox diff ${name}`;
  const next = flags ? `To accept it, merge again with ${flags}` : fix;
  return { outcome: "blocked", code, reason: sentence(reason), hint: `${read}\n${next}` };
}
