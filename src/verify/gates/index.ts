import type { CommitGateId, Evidence, Verification } from "../../evidence/evidence.js";
import type { CommitDiff } from "../../evidence/gate.js";
import { COMMIT_GATES } from "../../evidence/gates/index.js";
import { listChanges, readBlob } from "../changes.js";
import { collectBeforePush } from "./before-push.js";
import { type CheckedCommit, runChecks, type VerifierContext } from "./checks/run-checks.js";
import { collectTestChanges } from "./test-changes/kinds.js";

type Pushed = Awaited<ReturnType<typeof collectBeforePush>>;
/** The gates that neither read the diff by themselves nor are collected before a push. */
type RunningGateId = {
  [Id in CommitGateId]: (typeof COMMIT_GATES)[Id] extends { readDiff: unknown } ? never : Id;
}[Exclude<CommitGateId, keyof Pushed>];
type Collectors = {
  [Id in RunningGateId]: (
    checked: CheckedCommit,
    context: VerifierContext,
  ) => Evidence[Id] | Promise<Evidence[Id]>;
};

/** The half of each gate that runs things. They share the check tree, so they take turns, after the checks. */
const COLLECTORS: Collectors = {
  checks: ({ runs }) => runs.map(({ result }) => result),
  testChanges: collectTestChanges,
  newTestsFailOnBase: ({ examined }) => examined?.newTestsFailOnBase ?? null,
};

export async function collectEvidence(context: VerifierContext, commit: string): Promise<Verification> {
  const { repository, base, config, protect } = context;
  const [changes, pushed] = await Promise.all([
    listChanges(repository.root, base, commit),
    collectBeforePush({ repository, base, commit, config }),
  ]);
  const checked = await runChecks(context, commit, changes);
  const found: Record<string, unknown> = { commit, ...pushed };
  for (const [id, collect] of Object.entries(COLLECTORS)) found[id] = await collect(checked, context);

  const byPath = new Map(changes.map((change) => [change.path, change]));
  const diff: CommitDiff = {
    paths: [...byPath.keys()],
    protectLists: [config.protect, protect],
    read: (path, side) => readBlob(repository.root, byPath.get(path), side),
  };
  for (const [id, gate] of Object.entries(COMMIT_GATES))
    if ("readDiff" in gate) found[id] = await gate.readDiff(diff);
  return found as Verification;
}
