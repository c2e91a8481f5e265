import { networkOf } from "../evidence/gates/checks.js";
import { succeeded } from "../evidence/outcome.js";
import { remarksOn, rowsOf } from "../evidence/verdict.js";
import { documentPath } from "../platform/paths.js";
import type { Repository } from "../platform/repository.js";
import { redactSecrets, redactStrings } from "../privacy/secrets/redact.js";
import {
  acceptancesOf,
  evidenceOf,
  openFindings,
  promptFactsOf,
  testChangeReason,
  unacceptedChanges,
} from "./evidence.js";
import { isLive } from "./liveness.js";
import { nextCommand } from "./next-command.js";
import { payerOf } from "./payer.js";
import { keepsTicketFromOutput, withoutModelWords } from "./private-ticket.js";
import { asPlain, costOf, type Ending, type Plain, type Run } from "./schema.js";

export type Receipt = ReturnType<typeof wholeReceipt>;
export type RunSummary = ReturnType<typeof summarise>;

const KILLED: Ending = { outcome: "paused", code: "killed", reason: "cst was killed before the run ended." };
const RUNNING = { outcome: "running", code: "running", reason: "The run is working." } as const;

/** A run's evidence. This is the JSON that scripts read: add to it, but change nothing. */
export function receiptOf(repository: Repository, run: Run): Receipt {
  const receipt = wholeReceipt(repository, asPlain(run));
  return keepsTicketFromOutput(run) ? withoutModelWords(receipt) : receipt;
}

/** The part of a receipt that a table of runs shows. It needs no redacting, and so no search for secrets. */
export function summaryOf(repository: Repository, run: Run): RunSummary {
  return summarise(run, endingOf(repository, run));
}

function endingOf(repository: Repository, run: Run): Ending | undefined {
  return run.ending ?? (isLive(repository, run.id) ? undefined : KILLED);
}

function summarise(run: Run, ending: Ending | undefined) {
  const { outcome, code } = ending ?? RUNNING;
  return {
    run: run.id,
    outcome,
    code,
    task: run.title,
    rounds: run.rounds.filter(({ author }) => author === "agent").length,
    costUsd: costOf(run.calls),
    createdAt: run.createdAt,
  };
}

function wholeReceipt(repository: Repository, run: Plain<Run>) {
  const ending = endingOf(repository, run);
  const { outcome, reason } = ending ?? RUNNING;
  // Evidence about an earlier commit would say nothing about the branch as it is.
  const round = run.rounds.findLast(({ verification }) => verification?.commit === run.head);
  const verification = round?.verification;
  const open = new Set(round && unacceptedChanges(run, round));
  const replaced = (what: "names" | "secrets") =>
    run.calls.reduce((total, { replacements }) => total + (replacements?.[what] ?? 0), 0);
  // A command may well set a token.
  const checks = redactStrings([
    ...(verification?.checks ?? []),
    ...run.steps.flatMap(({ check }) => (check?.commit === run.head ? check : [])),
  ]);
  const largeFiles = run.rounds.at(-1)?.largeFiles ?? verification?.largeFiles ?? [];
  const evidence = { ...(round && evidenceOf(round)), largeFiles, leftOut: run.leftOut };
  // With no commit, that no check was run is not worth a row.
  if (checks.length > 0 || run.head !== run.base.commit) evidence.checks = checks;
  return {
    ...summarise(run, ending),
    reason: redactSecrets(reason),
    composition: run.composition,
    branch: run.sandbox.branch,
    worktree: run.sandbox.worktree,
    inPlace: run.inPlace ?? false,
    base: run.base.commit,
    commit: run.head === run.base.commit ? null : run.head,
    ticket: run.ticket?.url ?? null,
    privateTicket: run.ticket?.withheld ?? false,
    pullRequest: run.pullRequest ?? null,
    change: run.change ?? null,
    summary:
      run.rounds.findLast(({ report }) => report)?.report?.summary ??
      run.steps.findLast(({ summary }) => summary)?.summary ??
      null,
    steps: run.steps.map(({ name, status, answer }) => ({ name, status, answer })),
    rows: rowsOf(evidence, "run", acceptancesOf(run)),
    remarks: remarksOn(evidence, promptFactsOf(run)),
    checks,
    baseChecks: redactStrings(run.baseline?.map(({ command, exitCode }) => ({ command, exitCode })) ?? []),
    testChanges:
      verification?.testChanges.map((change) => ({ ...change, accepted: !open.has(change) })) ?? [],
    testChangeReason: (verification?.testChanges.length && testChangeReason(run)) || null,
    protectedPaths: verification?.protectedPaths ?? [],
    secrets: verification?.secrets ?? [],
    largeFiles,
    leftOut: run.leftOut ?? [],
    hookFiles: run.hookFiles ?? null,
    newTestsFailOnBase: verification?.newTestsFailOnBase ?? null,
    review: round?.review ?? null,
    openFindings: openFindings(run, round?.review),
    ignoredFindings: run.ignoredFindings,
    documents: run.steps.flatMap(({ documents = [] }) =>
      documents.map((name) => documentPath(run.sandbox.worktree, name)),
    ),
    skills: run.skills,
    network: networkOf([
      ...(verification?.checks ?? run.baseline ?? []),
      ...run.steps.flatMap(({ check }) => check ?? []),
    ]),
    confinement: run.confinement ?? null,
    confinementNotes: run.confinementNotes ?? [],
    models: Object.fromEntries(run.calls.map(({ role, model }) => [role, model])),
    sessions: [...new Set(run.calls.map(({ session }) => session))],
    replacements: { names: replaced("names"), secrets: replaced("secrets") },
    costEstimated: run.calls.some(({ estimated }) => estimated),
    unpricedModels: [...new Set(run.calls.flatMap(({ unpricedModels = [] }) => unpricedModels))],
    extraUsage: run.calls.some(({ extraUsage }) => extraUsage),
    payer: payerOf(run),
    durationMs: run.workedMs,
    resetsAt: ending?.resetsAt ?? null,
    hint: succeeded(outcome) ? null : (ending?.hint ?? null),
    next: nextCommand(run, ending),
  };
}
