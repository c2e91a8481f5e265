import type { Finding } from "../evidence/answers.js";
import type { Evidence } from "../evidence/evidence.js";
import type { Acceptances, PromptFacts } from "../evidence/gate.js";
import { failedChecks } from "../evidence/gates/checks.js";
import { findingsLeftOpen } from "../evidence/gates/review.js";
import { openTestChanges, type TestChange } from "../evidence/gates/test-changes.js";
import { missingFrom, resultFor, type Verdict, verdict } from "../evidence/verdict.js";
import type { Config } from "../platform/config/schema.js";
import { asPlain, type Round, type Run } from "./schema.js";

/** What a round recorded. Large files are looked for first, and then nothing else is. */
export function evidenceOf(round: Round): Partial<Evidence> {
  const { verification, largeFiles, review } = asPlain(round);
  if (!verification) return { largeFiles };
  // A round from before cst looked for large files passes here; merging and publishing look for themselves.
  return { ...verification, largeFiles: largeFiles ?? verification.largeFiles ?? [], review: review ?? null };
}

export function acceptancesOf(run: Run): Acceptances {
  return {
    testFiles: run.allowTestChanges,
    testChanges: run.acceptedTestChanges,
    findings: run.ignoredFindings,
  };
}

/** Without `config`, re-pinned tests are for a person to decide, whatever the reviewer said. */
export function verdictOn(run: Run, round: Round, config?: Pick<Config, "testChanges">): Verdict {
  const rePinnedTests = config?.testChanges === "reviewed" && round.review?.verdict === "approve";
  return verdict({ ...evidenceOf(round), leftOut: asPlain(run.leftOut ?? []) }, "run", {
    ...acceptancesOf(run),
    rePinnedTests,
  });
}

/** The result of a round that a gate fails. */
export function failureOf(run: Run, round: Round): Round["result"] {
  const [first] = verdictOn(run, round).objections;
  return first?.level === "fail" ? resultFor(first.gate) : undefined;
}

/** True until the round is verified, and for one that was stored before a gate was added. */
export function lacksEvidence(round: Round): boolean {
  return missingFrom({ ...evidenceOf(round), leftOut: [] }, "run").length > 0;
}

export function promptFactsOf(run: Run): PromptFacts {
  return {
    accepted: acceptancesOf(run),
    base: run.base.commit,
    failingOnBase: failedChecks(run.baseline ?? []).map(({ command }) => command),
    justification: testChangeReason(run),
  };
}

export function unacceptedChanges(run: Run, round: Round): TestChange[] {
  return openTestChanges(round.verification?.testChanges ?? [], acceptancesOf(run));
}

/** What the developer said when asked about its changes to tests. */
export function testChangeReason(run: Run): string | undefined {
  return run.rounds.findLast(({ justification }) => justification !== undefined)?.justification;
}

export function openFindings(run: Run, review: Round["review"]): Finding[] {
  return findingsLeftOpen(asPlain(review), acceptancesOf(run));
}
