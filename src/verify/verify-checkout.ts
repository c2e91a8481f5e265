import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { detectChecks } from "../ecosystems/detect.js";
import type { Verification } from "../evidence/evidence.js";
import type { CheckResult } from "../evidence/gates/checks.js";
import type { LargeFile } from "../evidence/gates/large-files.js";
import { describeLeftOut, isInSubmodule } from "../evidence/gates/left-out.js";
import { openTestChanges } from "../evidence/gates/test-changes.js";
import { type Objection, verdict } from "../evidence/verdict.js";
import { haveSameFiles } from "../platform/commits.js";
import { loadConfig } from "../platform/config/load.js";
import { checkSettings } from "../platform/config/no-effect.js";
import type { Config } from "../platform/config/schema.js";
import { digest } from "../platform/digest.js";
import { writeAtomic } from "../platform/files.js";
import { resolveCommit, tryGit } from "../platform/git.js";
import { commitTime } from "../platform/git-queries.js";
import { withLease } from "../platform/lease.js";
import { acquireLock } from "../platform/lock.js";
import { userPath } from "../platform/paths.js";
import { openRepository, type Repository } from "../platform/repository.js";
import { withoutCredentialFiles } from "../privacy/secrets/uncommitted.js";
import { tooLargeToCommit } from "../sandbox/large-files.js";
import { leftOutOf } from "../sandbox/left-out.js";
import { treePath } from "../sandbox/record.js";
import { parseDuration } from "../text/duration.js";
import { CstError } from "../text/errors.js";
import { someOf } from "../text/text.js";
import { CheckTree } from "./check-tree.js";
import { findBase, snapshot } from "./checkout.js";
import { createVerifier, type Verifier } from "./verifier.js";

export interface VerifyOptions {
  cwd: string;
  /** A branch, tag or commit to find the merge base with, or the exact commit that the work began from. */
  base?: string | { commit: string; name: string };
  /** Runs the checks even when there is no change. */
  evenUnchanged?: boolean;
  /** Leaves new env and credential files out of the work: during a handoff they are the user's own. */
  withoutCredentialFiles?: boolean;
  checks?: string[];
  /** Globs of files whose test changes a person accepts. */
  allowTestChanges?: string[];
  /** More protected paths, as .gitignore patterns. */
  protect?: string[];
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

export type CheckoutVerdict = Awaited<ReturnType<typeof verifyIn>>;

const CONFIG = ".cst/config.json";

/** Verifies the work in a checkout, committed or not, leaving its files, index and refs alone. */
export async function verifyCheckout(options: VerifyOptions): Promise<CheckoutVerdict> {
  if (options.checks?.some((check) => !check.trim()))
    throw new CstError("usage", "--check is empty.", 'Give it a command, such as --check "npm test".');
  const repository = await openRepository(options.cwd);
  const id = digest(repository.commonDir, 12);
  // Numbered slots let several calls run at once, and the next call clear up after one that was killed.
  for (let slot = 1; ; slot++) {
    const logDir = join(repository.stateDir, "verify", String(slot));
    const lock = await acquireLock(`${logDir}.lock`, 0);
    if (!lock) continue;
    const scratch = userPath("cache", "verify", `${id}-${slot}`);
    const tree = new CheckTree(repository, treePath(repository, "checks", `_verify-${slot}`));
    const clear = () => tree.remove().then(() => rmSync(scratch, { recursive: true, force: true }));
    try {
      await clear();
      rmSync(logDir, { recursive: true, force: true });
      mkdirSync(scratch, { recursive: true });
      return await withLease(lock.fd, () => verifyIn({ repository, scratch, tree, logDir }, options));
    } finally {
      await clear().finally(lock.release);
    }
  }
}

interface Slot {
  repository: Repository;
  scratch: string;
  tree: CheckTree;
  logDir: string;
}

async function verifyIn(slot: Slot, options: VerifyOptions) {
  const { repository, scratch, tree, logDir } = slot;
  const { root } = repository;
  const head = await resolveCommit(root, "HEAD");
  if (!head)
    throw new CstError(
      "no-commits",
      "This repository has no commits to compare the work with.",
      "Commit a starting point first.",
    );
  const base = typeof options.base === "object" ? options.base : await findBase(root, head, options.base);
  const config = await configAt(slot, base.commit);
  let tooLarge: LargeFile[] = [];
  const [whole, leftOut] = await Promise.all([
    snapshot(root, head, join(scratch, "index"), async (paths) => {
      tooLarge = await tooLargeToCommit(root, paths, config.allowLargeFiles);
      return tooLarge.map(({ file }) => file);
    }),
    commitTime(root, base.commit).then((since) => leftOutOf(root, { since })),
  ]);
  const { commit } = options.withoutCredentialFiles
    ? await withoutCredentialFiles(repository, { head, commit: whole })
    : { commit: whole };
  const hasMore = tooLarge.length > 0 || leftOut.some(isInSubmodule);
  if (!options.evenUnchanged && !hasMore && (await haveSameFiles(root, base.commit, commit))) {
    const aside = leftOut.length > 0 ? ` No commit would hold ${someOf(leftOut.map(describeLeftOut))}.` : "";
    throw new CstError(
      "no-change",
      `Nothing has changed since ${base.name}, so there is no work to verify.${aside}`,
      "Name the commit that the work started from: cst verify --base HEAD~1",
    );
  }
  const checks = options.checks ?? config.checks ?? (await checksAt(tree, base.commit));
  if (checks.length === 0) {
    throw new CstError(
      "no-checks",
      `No checks are set or detected at ${base.name}.`,
      `Name one with --check "COMMAND", or list them under "checks" in ${CONFIG}.`,
    );
  }
  const { signal, onProgress, protect = [], allowTestChanges = [] } = options;
  const idleMs = parseDuration(config.idleTimeout) ?? 0;
  const verifier = createVerifier({
    repository,
    base: base.commit,
    checks,
    config,
    protect,
    tree: tree.path,
    logDir,
    signal,
    idleMs,
    onProgress,
  });
  const verification = await verifier.verify(commit);
  await refuseIfNeverStarted(verifier, verification);
  const evidence = { ...verification, largeFiles: [...tooLarge, ...verification.largeFiles], leftOut };
  const accepted = { testFiles: allowTestChanges };
  const { outcome, reason, rows, objections } = verdict({ ...evidence, review: null }, "checkout", accepted);
  const open = openTestChanges(evidence.testChanges, accepted);
  return {
    outcome,
    reason,
    /** How to read and accept what awaits a decision. */
    hint: outcome === "blocked" ? howToAccept(objections, base.commit) : null,
    base: base.commit,
    baseName: base.name,
    ...evidence,
    testChanges: open,
    acceptedTestChanges: evidence.testChanges.filter((change) => !open.includes(change)),
    rows,
  };
}

function howToAccept(objections: readonly Objection[], base: string): string {
  const paths = objections.flatMap(({ files = [] }) => files.map((file) => `:/${quote(file)}`));
  const flags = objections.flatMap(({ flags = [] }) => flags).join(" ");
  const read = `Read them:    git diff ${base.slice(0, 12)} -- ${paths.join(" ")}`;
  return flags ? `${read}\nAccept them:  run again with ${flags}` : read;
}

async function checksAt(tree: CheckTree, base: string): Promise<string[]> {
  await tree.checkout(base);
  return detectChecks(tree.path);
}

/** The settings as the base has them, since the work may have edited them. A file that git does not track is the user's. */
async function configAt({ repository: { root }, scratch }: Slot, base: string): Promise<Config> {
  const committed = await tryGit(root, ["cat-file", "blob", `${base}:${CONFIG}`]);
  const isAsAtBase = (await tryGit(root, ["diff", "--quiet", base, "--", CONFIG])).ok;
  if (isAsAtBase) await checkSettings(root, base);
  if (!committed.ok) return loadConfig(isAsAtBase ? root : undefined);
  writeAtomic(join(scratch, CONFIG), committed.stdout);
  try {
    return loadConfig(scratch);
  } catch (error) {
    if (!(error instanceof CstError && error.message.includes(scratch))) throw error;
    throw new CstError(
      error.code,
      error.message.replace(`${scratch}/`, `${base.slice(0, 7)}:`),
      "Settings come from the base. Commit a fix, then verify from that commit with --base.",
    );
  }
}

/** A check that cannot start on the base either is a set-up fault, not the work's. */
async function refuseIfNeverStarted(verifier: Verifier, { checks }: Verification): Promise<void> {
  const neverStarted = ({ status, exitCode }: CheckResult) =>
    status === "cannot-start" || (status === "failed" && exitCode === null);
  if (!checks.some(neverStarted)) return;
  const stuck = (await verifier.baseline()).find(
    ({ status }, index) => status === "cannot-start" && checks[index]?.status === status,
  );
  if (stuck) {
    throw new CstError(
      "check-cannot-start",
      `The check \`${stuck.command}\` cannot start:\n${stuck.excerpt}`,
      'Install what it needs, or name another with --check "COMMAND".',
    );
  }
}
