import { failedChecks } from "../../evidence/gates/checks.js";
import { commitMessage, lessonOf } from "../../handoff/format/lesson.js";
import { handoffTitle, openIssues } from "../../handoff/format/read.js";
import { type Handoff, handoffProgress, pathsIn, readHandoff } from "../../handoff/read.js";
import { newHandoff, replaceHandoff } from "../../handoff/store.js";
import { changedFiles, haveSameFiles } from "../../platform/commits.js";
import type { Repository } from "../../platform/repository.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import type { Run } from "../../runs/schema.js";
import { loadSandbox } from "../../sandbox/record.js";
import { writeSkill } from "../../skills/write.js";
import { CstError } from "../../text/errors.js";
import { bullets } from "../../text/markdown.js";
import { isBuiltInTest } from "../../verify/file-patterns.js";
import { verifyCheckout } from "../../verify/verify-checkout.js";
import type { CheckOptions } from "../land/checks.js";
import { currentReceipts } from "../sandboxes/current-receipts.js";
import { checkoutAsBase, currentBranch } from "./checkout.js";
import { type Landing, landFix, landingFor } from "./land-fix.js";
import { linkedRun, withHandoffLock } from "./lock.js";
import { mustNotTouchPatterns } from "./task.js";

export interface CloseOptions extends CheckOptions {
  /** Whether to bring a fix that is still in its sandbox to the user's side. */
  shouldLand(landing: Landing): boolean | Promise<boolean>;
  /** The skill's text, in place of the one drawn from the handoff; false writes none. */
  lesson?: string | false;
}

export type Closed = Awaited<ReturnType<typeof closeHandoff>>;

const MOST_SKILL_FILES = 10;

/**
 * Ends a piece of work; `rotate` also needs the checks to pass, and starts the next. Every step can be repeated,
 * and the handoff goes last, so that after a crash the same command finishes the job.
 */
export function closeHandoff(event: "teardown" | "rotate", options: CloseOptions) {
  const { repository } = options;
  const { root } = repository;
  return withHandoffLock(repository, event, async (found) => {
    const handoff = withoutSecrets(found);
    const complete = handoff.status === "debug-complete";
    const linked = linkedRun(repository, handoff);
    const [receipt] = await currentReceipts(repository, linked ? [linked] : []);
    // A fix that was thrown away with its branch proves nothing about the checkout.
    const isThere = receipt?.code !== "branch-gone";
    const run = complete && isThere && linked?.ending?.outcome === "verified" ? linked : undefined;
    const files = (await filesOf(handoff, run)).filter((file) => !isBuiltInTest(file));
    const message = commitMessage(handoff, files);

    const landing = run && loadSandbox(repository, run.sandbox.name) && (await landingFor(root, run));
    const landed =
      run && landing && (await options.shouldLand(landing))
        ? await landFix(options, run, landing, message)
        : null;
    const unlanded = (!landed && landing) || null;

    const proven = run !== undefined || (complete && (await isAsVerified(repository, handoff)));
    const wantsSkill = complete && options.lesson !== false;
    const check =
      event === "rotate" || (wantsSkill && !proven) ? await checkCheckout(options, handoff) : undefined;
    if (event === "rotate" && check?.failure) throw withLandingHint(check.failure, unlanded);
    const branch = await currentBranch(root);
    options.signal?.throwIfAborted();

    const teaches = wantsSkill && (proven || check?.verified);
    const title = handoffTitle(handoff);
    const fix = run?.rounds.findLast(({ report }) => report)?.report?.summary ?? handoff.sections.attempted;
    const body = options.lesson || lessonOf(handoff, title, fix);
    const about = { files: files.slice(0, MOST_SKILL_FILES), source: run?.id };
    const skill =
      teaches && title && body ? writeSkill({ root, scope: "repository", title, body, ...about }) : null;

    // Read again: the checks may have taken minutes, with the file open in an editor.
    const pending = openIssues(readHandoff(root));
    const seeded = event === "rotate" ? pending.shift() : undefined;
    const next =
      seeded &&
      newHandoff(root, branch, { bug: seeded, pending: bullets(pending.map((issue) => `[ ] ${issue}`)) });
    const archived = replaceHandoff(repository, next, complete ? "completed" : "unfinished");
    return {
      ...handoffProgress(readHandoff(root)),
      ...(unlanded && { next: unlanded.command }),
      archived,
      skill,
      landed,
      unlanded,
      pending,
      noSkillBecause:
        skill || options.lesson === false ? null : whyNoSkill(handoff, Boolean(teaches), check?.reason),
      commitMessage: complete ? message : null,
      seeded: seeded ?? null,
    };
  });
}

/** A skill and a commit message are for sharing, and a pasted log may hold a key. */
function withoutSecrets(handoff: Handoff): Handoff {
  const entries = Object.entries(handoff.sections).map(([name, text]) => [name, redactSecrets(text)]);
  return { ...handoff, sections: Object.fromEntries(entries) };
}

async function filesOf({ root, sections }: Handoff, run: Run | undefined): Promise<string[]> {
  const changed = run && (await changedFiles(root, run.base.commit, run.head).catch(() => undefined));
  return changed ?? pathsIn(root, sections.changed || sections.files).paths;
}

/** Whether the checkout still is what `cst verify` passed. */
async function isAsVerified(repository: Repository, { fields }: Handoff): Promise<boolean> {
  if (!/^[\da-f]+$/.test(fields.verified ?? "")) return false;
  const { commit } = await checkoutAsBase(repository);
  return haveSameFiles(repository.root, `${fields.verified}`, commit);
}

async function checkCheckout({ repository, checks, signal, onProgress }: CloseOptions, handoff: Handoff) {
  if (checks?.length === 0) return { verified: false, reason: "no check was run" };
  try {
    const verdict = await verifyCheckout({
      cwd: repository.root,
      base: "HEAD",
      evenUnchanged: true,
      withoutCredentialFiles: true,
      checks,
      signal,
      protect: mustNotTouchPatterns(repository.root, handoff),
      onProgress: (text) => onProgress?.(`Running ${text}`),
    });
    const [failed] = failedChecks(verdict.checks);
    const failure =
      failed &&
      new CstError(
        "checks-failed",
        `\`${failed.command}\` fails, so the handoff stays:\n${failed.excerpt}`,
        "Fix that, then rotate again.",
        1,
      );
    return { verified: verdict.outcome === "verified", reason: verdict.reason, failure };
  } catch (error) {
    if (!(error instanceof CstError) || signal?.aborted) throw error;
    return { verified: false, reason: error.message.replace(/\.$/, ""), failure: error };
  }
}

function withLandingHint(error: CstError, unlanded: Landing | null): CstError {
  if (!unlanded || error.code !== "checks-failed") return error;
  const hint = `The fix is still in the sandbox ${unlanded.sandbox}. Bring it over first: cst handoff rotate --merge`;
  return new CstError(error.code, error.message, hint, error.exitCode);
}

function whyNoSkill({ status }: Handoff, verified: boolean, reason: string | undefined): string {
  if (status !== "debug-complete") return `the work stood at ${status}, and only verified work teaches`;
  return verified ? "the handoff names no bug or no root cause" : `only verified work teaches, and ${reason}`;
}
