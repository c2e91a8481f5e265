import { existsSync, lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { makePlan, savePlan } from "../../engine/plan/plan.js";
import { succeeded } from "../../evidence/outcome.js";
import { containsCommit } from "../../platform/commits.js";
import { ensureWorkFolder, writeDocument } from "../../platform/documents.js";
import { writeAtomic } from "../../platform/files.js";
import { removeFile, removeFolder } from "../../platform/folders.js";
import { resolveCommit } from "../../platform/git.js";
import { WORK_FOLDER } from "../../platform/paths.js";
import type { Repository } from "../../platform/repository.js";
import { ownRun } from "../../runs/liveness.js";
import { runPath } from "../../runs/paths.js";
import { RunRecorder } from "../../runs/recorder.js";
import type { Run } from "../../runs/schema.js";
import { listRuns } from "../../runs/store.js";
import { resolveBase } from "../../sandbox/base.js";
import { ensureWorktree, reserveSandbox } from "../../sandbox/create.js";
import { userSide } from "../../sandbox/record.js";
import { wholeTask } from "./private-ticket.js";
import { refuseForeign, withoutClaims } from "./trust.js";
import { type UnpackedRun, unpack } from "./unpack.js";

/**
 * Makes a saved run one of this repository's, with a sandbox of its own, unless it is here already. Without
 * `trust`, nothing in the file is run or believed.
 */
export async function importRun(opened: Repository, file: string, trust: boolean): Promise<Run> {
  const repository = userSide(opened);
  const saved = await unpack(repository, file);
  const present = await findPresent(repository, saved);
  if (present) return present;
  saved.plan.task = await wholeTask(repository, saved);
  const local = makePlan(repository, { task: saved.plan.task, composition: "ralph", checks: [] });
  if (!trust) refuseForeign(repository.root, saved, local);
  const plan = { ...local, ...saved.plan };
  const carried = trust ? saved.run : withoutClaims(saved.run, plan);

  const base = { ...(await resolveBase(repository, carried.base.commit)), ref: carried.base.ref };
  const sandbox = await reserveSandbox(repository, {
    name: carried.id,
    base,
    isTaken: (name) => existsSync(runPath(repository, name)),
  });
  const { name: id, branch, worktree } = sandbox;
  const run: Run = {
    ...carried,
    id,
    base,
    head: saved.tip,
    checkout: repository.root,
    sandbox: { name: id, branch, worktree },
    prepared: false,
    baseline: undefined,
    skills: plan.skills.ids,
    // Claude Code's sessions stayed on the other machine.
    calls: carried.calls.map((call) => ({ ...call, closed: true })),
  };
  const recorder = new RunRecorder(repository, run);
  // What was verified is the earlier commit.
  if (run.head !== carried.head && succeeded(run.ending?.outcome))
    recorder.stage({
      type: "ended",
      ending: { outcome: "paused", code: "loaded", reason: "The branch has changed since the run ended." },
    });
  return ownRun(repository, id, async () => {
    await ensureWorktree(repository, sandbox, saved.tip);
    await restoreFiles(repository, run, saved);
    savePlan(repository, id, plan);
    recorder.record();
    return run;
  });
}

/**
 * Puts the files whose runs have come furthest first. Of several copies of one run, that one then keeps the
 * run's name and branch, and the others are found to be here already.
 */
export async function furthestFirst(opened: Repository, files: string[]): Promise<string[]> {
  if (new Set(files.map((file) => basename(file))).size === files.length) return files;
  const copies: { file: string; calls: number; logged: number }[] = [];
  for (const file of files) {
    // Loading a broken file will report it.
    const saved = await unpack(userSide(opened), file).catch(() => undefined);
    copies.push({ file, calls: saved?.run.calls.length ?? 0, logged: saved?.events.length ?? 0 });
  }
  return copies.sort((a, b) => b.calls - a.calls || b.logged - a.logged).map(({ file }) => file);
}

/** The same run, where it has come at least as far here. */
async function findPresent(repository: Repository, { run, tip }: UnpackedRun): Promise<Run | undefined> {
  for (const own of listRuns(repository).runs) {
    if (own.createdAt !== run.createdAt || own.title !== run.title) continue;
    const sessions = new Set(own.calls.map(({ session }) => session));
    if (own.rounds.length < run.rounds.length || !run.calls.every(({ session }) => sessions.has(session)))
      continue;
    const head = (await resolveCommit(repository.root, `refs/heads/${own.sandbox.branch}`)) ?? own.head;
    if (await containsCommit(repository.root, head, tip)) return own;
  }
  return undefined;
}

async function restoreFiles(
  repository: Repository,
  { id, sandbox: { worktree } }: Run,
  saved: UnpackedRun,
): Promise<void> {
  // The file's commits could put a link where the documents go, to have them written somewhere else.
  const parent = join(worktree, ".cst");
  if (lstatSync(parent, { throwIfNoEntry: false })?.isSymbolicLink()) removeFile(parent);
  await removeFolder(join(worktree, WORK_FOLDER));
  ensureWorkFolder(worktree);
  for (const [name, content] of Object.entries(saved.documents))
    writeDocument(worktree, name, Buffer.from(content, "base64"));
  for (const [name, content] of Object.entries(saved.snapshots))
    writeAtomic(runPath(repository, id, "before", name), Buffer.from(content, "base64"));
  writeAtomic(runPath(repository, id, "events.jsonl"), saved.events);
}
