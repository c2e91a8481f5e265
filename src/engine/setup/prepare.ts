import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type CheckResult, failedChecks } from "../../evidence/gates/checks.js";
import { ensureWorkFolder, writeDocument } from "../../platform/documents.js";
import { newFiles } from "../../sandbox/commit.js";
import { confinementInForce } from "../../sandbox/confine/in-force.js";
import { ensureWorktree } from "../../sandbox/create.js";
import { needsDependencies, provideDependencies } from "../../sandbox/dependencies/provide.js";
import { networkKind } from "../../sandbox/network/kind.js";
import { describeNeeds, type Needs, unmetNeeds, withAnswers } from "../../sandbox/network/needs.js";
import { CstError } from "../../text/errors.js";
import { matcher } from "../../text/patterns.js";
import { someOf } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { refuseUnguarded } from "../agent/audited.js";
import { amendPlan } from "../plan/plan.js";
import { traitsOf, verifies } from "../steps/registry.js";
import { sandboxOf } from "./place.js";
import { learnEnvFiles } from "./privacy.js";

/** A check that is still running after this long has started, so the first round need not wait for it. */
const BASELINE_GRACE_MS = 3000;

/** Everything that must hold before the first call, done side by side. Safe to repeat. */
export async function prepare(run: ActiveRun): Promise<void> {
  takeAnswers(run);
  const needs = checkBase(run);
  const parts = [announcePayer(run), noteConfinement(run), preparePlace(run), needs];
  // The first failure stops the rest, and none is left working behind the caller's back.
  await Promise.all(parts.map((part) => part.catch((error: Error) => run.abort(error))));
  run.signal.throwIfAborted();
  await settleNeeds(run, await needs);
  run.record();
}

/** Gives the checks what the user has allowed them in this repository. */
function takeAnswers({ repository, plan }: ActiveRun): void {
  amendPlan(plan, { settings: { sandbox: withAnswers(repository, plan.config.sandbox) } });
}

async function announcePayer(run: ActiveRun): Promise<void> {
  const { payer } = await run.billing;
  run.stage({ type: "updated", fields: { payer } });
  run.emit("info", `Paid by ${payer}.`);
}

async function preparePlace(run: ActiveRun): Promise<void> {
  const { state, plan } = run;
  if (!state.inPlace) await prepareSandbox(run);
  run.envFiles = learnEnvFiles(state);
  await refuseStrayEnvFiles(run);
  ensureWorkFolder(state.sandbox.worktree);
  if (state.steps.some(({ from }) => from)) return;
  for (const [name, text] of Object.entries(plan.documents))
    writeDocument(state.sandbox.worktree, name, text);
}

/** A `.env` that the user put in the sandbox would be committed with their edits, and the developer told to delete it. */
async function refuseStrayEnvFiles({ state, plan, envFiles }: ActiveRun): Promise<void> {
  const { worktree } = state.sandbox;
  // What an interrupted agent wrote is for the secrets gate, which has the developer take it out.
  const isMidCall = state.calls.at(-1)?.closed === false;
  const commits = plan.steps.some((step) => traitsOf(step).edits !== "never" || verifies(step));
  if (state.inPlace || isMidCall || !commits || envFiles.length === 0) return;
  const isAllowed = matcher(plan.config.privacy.allowSecrets);
  const stray = (await newFiles(worktree)).filter(
    (path) => envFiles.includes(join(worktree, path)) && !isAllowed(path),
  );
  if (stray.length === 0) return;
  throw new CstError(
    "secrets-added",
    `${someOf(stray)} in ${worktree} would be committed with its secrets, as git does not ignore it.`,
    "List it in .gitignore there, or move it away, then go on. If it holds no secret, list it under privacy.allowSecrets.",
  );
}

async function prepareSandbox(run: ActiveRun): Promise<void> {
  const { repository, state, plan } = run;
  const sandbox = sandboxOf(repository, state);
  if (!state.prepared) run.emit("step", `sandbox: ${sandbox.branch}`);
  if (await ensureWorktree(repository, sandbox, state.head))
    run.stage({ type: "updated", fields: { prepared: false } });
  const trees = [repository.root, sandbox.worktree];
  if (!state.prepared && trees.some((tree) => needsDependencies(tree, plan.config.sandbox))) {
    run.emit("step", "dependencies");
    const done = await provideDependencies({
      source: repository.root,
      tree: sandbox.worktree,
      config: plan.config.sandbox,
      signal: run.signal,
      idleMs: state.limits.idleMs,
    });
    for (const action of done) run.emit("info", action);
  }
  run.stage({ type: "updated", fields: { prepared: true } });
}

/** Gives what the base's tests turned out to need. It waits for slow checks only where that is likely. */
async function checkBase(run: ActiveRun): Promise<Needs | undefined> {
  const { state, plan, verifier } = run;
  if (state.baseline || plan.checks.length === 0 || !plan.steps.some(verifies)) return undefined;
  // Asked now, so that the probe of the machine runs while the base is checked out.
  networkKind(plan.config.sandbox).catch(() => {});
  // Counted from the check's own start: installing its dependencies may take far longer.
  const grace = once(run.checks, "start").then(() => sleep(BASELINE_GRACE_MS, undefined, { ref: false }));
  const finished = verifier.baseline().then(async (results) => {
    const needs = await verifier.needs();
    if (!needs) recordBaseline(run, results);
    return needs;
  });
  const inTime = await Promise.race([finished.then(() => true), grace]);
  if (inTime) return finished;
  if (await verifier.mayHaveNeeds()) {
    run.emit("step", "checks on the base, to learn whether they need more of this machine");
    return finished;
  }
  finished
    .then((needs) => needs && run.abort(unmetNeeds(needs, plan.config.sandbox)))
    .catch((error: Error) => run.abort(error));
  return undefined;
}

/** Asks about each need, until the base's tests have all that the user will give them. */
async function settleNeeds(run: ActiveRun, first: Needs | undefined): Promise<void> {
  const { plan } = run;
  for (let needs = first; needs; needs = await checkBase(run)) {
    const text = describeNeeds(needs);
    const allowed = await run.ask(text, (person, signal) => person.allowNeeds(text, signal));
    if (allowed === undefined) throw unmetNeeds(needs, plan.config.sandbox);
    await run.verifier.answer(needs, allowed);
    takeAnswers(run);
    if (allowed && needs.files) {
      run.stage({ type: "updated", fields: { prepared: false } });
      await preparePlace(run);
    }
  }
}

function recordBaseline(run: ActiveRun, results: CheckResult[]): void {
  const broken = results.find(({ status }) => status === "cannot-start");
  if (broken) {
    throw new CstError(
      "check-cannot-start",
      `The check \`${broken.command}\` cannot start:\n${broken.excerpt}`,
      "Checks run in a fresh copy of your last commit. Install, commit or allow what it needs, or start anew with another --check.",
    );
  }
  run.stage({ type: "updated", fields: { baseline: results } });
  for (const { command } of failedChecks(results))
    run.emit("info", `\`${command}\` already fails before any change.`);
}

const EARLIER_RULES = "Earlier calls of this run had no OS sandbox.";

/** Settles the level of confinement for the calls to come, and says what the user would not expect of it. */
async function noteConfinement(run: ActiveRun): Promise<void> {
  const { state } = run;
  refuseUnguarded(state);
  const { level, reason, managed, leftOut, invalid } = await confinementInForce(run.repository);
  const hasSpent = state.calls.some(({ spend }) => spend.requests > 0);
  const earlier = hasSpent ? (state.confinementNotes ?? []) : [];
  const rose = hasSpent && state.confinement === "rules" && level === "os";
  const confinementNotes = [...new Set([...earlier, ...(rose ? [EARLIER_RULES] : []), ...managed])];
  run.stage({ type: "updated", fields: { confinement: level, confinementNotes } });
  const limited = `No OS sandbox, so the agent's shell is limited to the checks and read-only commands. ${reason}`;
  for (const warning of [...(reason ? [limited] : managed), ...invalid]) run.emit("warn", warning);
  for (const note of leftOut) run.emit("info", note);
}
