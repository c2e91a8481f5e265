import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { loadPlan, type Plan } from "../../engine/plan/plan.js";
import { sandboxOf } from "../../engine/setup/place.js";
import { learnEnvFiles } from "../../engine/setup/privacy.js";
import { commitForRun } from "../../engine/work/commit.js";
import { describeSecret } from "../../evidence/gates/secrets.js";
import { HANDOFF_FILE } from "../../handoff/read.js";
import { looseCommit } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { git, resolveCommit, tryGit } from "../../platform/git.js";
import { documentPath } from "../../platform/paths.js";
import { tooLarge } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { addedSecrets } from "../../privacy/secrets/added.js";
import { redactSecrets, redactStrings } from "../../privacy/secrets/redact.js";
import { refuseSecrets } from "../../privacy/secrets/uncommitted.js";
import { holdSandbox, ownRun } from "../../runs/liveness.js";
import { runPath } from "../../runs/paths.js";
import { keepsTicketFromOutput } from "../../runs/private-ticket.js";
import type { Run } from "../../runs/schema.js";
import { loadRun } from "../../runs/store.js";
import { uncommittedLargeFiles } from "../../sandbox/commit.js";
import { snapshotUncommitted } from "../../sandbox/uncommitted.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { readTakeover } from "../handoff/takeover.js";
import {
  isPlainPath,
  MAX_STATE_BYTES,
  SAVED_REFS,
  type SavedRun,
  STATE_FILE,
  savedSchema,
} from "./format.js";
import { lfsEntries } from "./lfs.js";
import { withoutTicket } from "./private-ticket.js";

const ALL_THE_SAME = "To save it all the same, add --with-secrets and keep the file private.";

/** Writes a run that is at rest to one file. Edits that its sandbox holds are committed first, but for very large files. */
export function exportRun(repository: Repository, id: string, file: string, withSecrets: boolean) {
  return ownRun(repository, id, async () => {
    const run = loadRun(repository, id);
    if (run.inPlace)
      throw new CstError(
        "usage",
        `Run ${id} works in your checkout, so it cannot be moved.`,
        `Go on here: cst compose resume ${id}`,
      );
    const plan = loadPlan(repository, id);
    const { tip, largeFiles } = await holdSandbox(repository, run.sandbox.name, () =>
      commitEdits(repository, run, plan, withSecrets),
    );
    if (!withSecrets) await refuseSavedSecrets(repository, run, plan, tip);
    const whole = await stateOf(repository, run, plan);
    const state = JSON.stringify(keepsTicketFromOutput(run) && !withSecrets ? withoutTicket(whole) : whole);
    if (Buffer.byteLength(state) > MAX_STATE_BYTES) throw tooLarge(`The state of run ${id}`, MAX_STATE_BYTES);
    await writeBundle(repository, run, { tip, state, file });
    return { run: id, file, commit: tip, largeFiles };
  });
}

async function commitEdits(repository: Repository, run: Run, plan: Plan, withSecrets: boolean) {
  const sandbox = sandboxOf(repository, run);
  if (sandbox.ready && !sandbox.removal && existsSync(join(sandbox.worktree, ".git"))) {
    const allowed = [...plan.config.allowLargeFiles, ...loadConfig(repository.root).allowLargeFiles];
    const largeFiles = await uncommittedLargeFiles(sandbox.worktree, allowed);
    const without = largeFiles.map(({ file }) => file);
    if (!withSecrets)
      await refuseSecrets(
        repository,
        await snapshotUncommitted(sandbox.worktree, without),
        `\n${ALL_THE_SAME}`,
      );
    const { commit } = await commitForRun({ id: run.id, sandbox }, "Save unfinished work", allowed);
    return { tip: commit, largeFiles };
  }
  const tip = (await resolveCommit(repository.root, `refs/heads/${sandbox.branch}`)) ?? run.head;
  return { tip, largeFiles: [] };
}

/** The file is likely to become an artifact that everyone who can see the job may download. */
async function refuseSavedSecrets(
  repository: Repository,
  run: Run,
  plan: Plan,
  commit: string,
): Promise<void> {
  const added = await addedSecrets({ repository, base: run.base.commit, commit, config: plan.config });
  const commands = JSON.stringify([plan.checks, plan.steps]);
  const secrets = [
    ...added.map(describeSecret),
    ...(redactSecrets(commands) === commands ? [] : ["one in a command"]),
  ];
  if (secrets.length === 0) return;
  throw new CstError(
    "secrets-added",
    `Run ${run.id} was not saved, as it holds secrets: ${someOf(secrets)}.`,
    ALL_THE_SAME,
    1,
  );
}

async function stateOf(repository: Repository, run: Run, plan: Plan): Promise<SavedRun> {
  const { worktree } = run.sandbox;
  const hasTree = existsSync(join(worktree, ".git"));
  if (hasTree) learnEnvFiles(run);
  const note = [run.note, hasTree && readTakeover(repository, plan, run)?.note].filter(Boolean).join("\n\n");
  const { task, guidance, scaffold, documents, skills } = plan;
  const log = runPath(repository, run.id, "events.jsonl");
  return savedSchema.parse({
    version: 1,
    run: {
      ...redactStrings(run),
      note: redactSecrets(note) || undefined,
      checkout: "",
      sandbox: { ...run.sandbox, worktree: "" },
    },
    // Its commands and roles stay as they are: loading compares them with the repository's.
    plan: { ...plan, ...redactStrings({ task, guidance, scaffold, documents, skills }) },
    documents: filesIn(documentPath(worktree, ""), redactSecrets),
    snapshots: filesIn(runPath(repository, run.id, "before"), redactSecrets),
    events: existsSync(log) ? readFileSync(log, "utf8") : "",
  });
}

/** An agent can write these folders, so a link in them is not followed. */
function filesIn(folder: string, redact: (text: string) => string): Record<string, string> {
  if (!existsSync(folder) || realpathSync(folder) !== resolve(folder)) return {};
  const entries = glob.sync("**", {
    cwd: folder,
    followSymbolicLinks: false,
    stats: true,
    ignore: [HANDOFF_FILE],
  });
  if (entries.reduce((total, { stats }) => total + (stats?.size ?? 0), 0) > MAX_STATE_BYTES)
    throw tooLarge(folder, MAX_STATE_BYTES);
  return Object.fromEntries(
    entries
      .filter(({ path }) => isPlainPath(path))
      .map(({ path }) => {
        const bytes = readFileSync(join(folder, path));
        return [path, (isUtf8(bytes) ? Buffer.from(redact(bytes.toString())) : bytes).toString("base64")];
      }),
  );
}

async function writeBundle(
  repository: Repository,
  run: Run,
  { tip, state, file }: Record<"tip" | "state" | "file", string>,
): Promise<void> {
  const { root } = repository;
  const blob = await git(root, ["hash-object", "-w", "--stdin"], { input: state });
  const lfs = await lfsEntries(repository, run.base.commit, tip);
  const tree = await git(root, ["mktree"], { input: `100644 blob ${blob}\t${STATE_FILE}\n${lfs}` });
  const commit = await looseCommit(root, tree, [tip], `Save the run ${run.id}`);
  const ref = SAVED_REFS + run.id;
  const partial = `${file}.${process.pid}.partial`;
  mkdirSync(dirname(file), { recursive: true });
  await git(root, ["update-ref", ref, commit]);
  try {
    const known = (await commitsOthersHave(repository, run.base.commit)).map((each) => `^${each}\n`);
    await git(root, ["bundle", "create", "--quiet", partial, ref, "--stdin"], { input: known.join("") });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
    await tryGit(root, ["update-ref", "-d", ref]);
  }
}

/**
 * The commits that another clone can be expected to have or to fetch: where the base's history meets a
 * remote's branch, or the edge of a shallow clone. Branches of runs do not count, as they get deleted.
 */
async function commitsOthersHave({ root, commonDir }: Repository, base: string): Promise<string[]> {
  const shallow = join(commonDir, "shallow");
  const edge = existsSync(shallow) ? readFileSync(shallow, "utf8").split("\n").filter(Boolean) : [];
  const range = ["rev-list", "--boundary", "--stdin", base, "--not", "--exclude=*/cst/*", "--remotes"];
  const own = await git(root, range, { input: edge.map((commit) => `^${commit}\n`).join("") });
  return own ? own.split("\n").flatMap((line) => (line.startsWith("-") ? line.slice(1) : [])) : [base];
}
