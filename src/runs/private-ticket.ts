import type { Finding, Review } from "../evidence/answers.js";
import { succeeded } from "../evidence/outcome.js";
import type { Receipt } from "./receipt.js";
import type { Plain, Run } from "./schema.js";

export const LEFT_OUT = "(left out: the ticket is private)";

/** Whether what cst prints must hold nothing of the run's ticket: the repository's readers can read a CI job's output. */
export function keepsTicketFromOutput({ ticket }: Pick<Run, "ticket">): boolean {
  return ticket?.withheld === true && Boolean(process.env.CI || process.env.TF_BUILD);
}

/** A receipt without the words of models, which have read the ticket and may repeat it. The evidence stays. */
export function withoutModelWords(receipt: Receipt): Receipt {
  const { review } = receipt;
  return {
    ...receipt,
    reason: publicReason(receipt),
    summary: null,
    rows: receipt.rows.map((row) => (row.byModel ? { ...row, text: LEFT_OUT } : row)),
    remarks: [],
    testChangeReason: null,
    steps: receipt.steps.map((step) => ({ ...step, answer: undefined })),
    review: review && blankReview(review),
    openFindings: blank(receipt.openFindings),
    ignoredFindings: blank(receipt.ignoredFindings),
  };
}

/** A run's record without the words of models. */
export function runWithoutModelWords(run: Plain<Run>): Plain<Run> {
  return {
    ...run,
    steps: run.steps.map(({ summary, answer, notes, ...step }) => step),
    rounds: run.rounds.map((round) => ({
      ...round,
      report: round.report && { ...round.report, summary: LEFT_OUT },
      justification: round.justification && LEFT_OUT,
      review: round.review && blankReview(round.review),
    })),
    ignoredFindings: blank(run.ignoredFindings),
    ending: run.ending && { ...run.ending, reason: publicReason(run.ending) },
  };
}

/** The reason for an ending may quote a model's question or a reviewer's finding, unless the work succeeded or paused. */
export function publicReason({
  outcome,
  code,
  reason,
}: Pick<Receipt, "outcome" | "code" | "reason">): string {
  return succeeded(outcome) || outcome === "paused" || code === "publish-failed"
    ? reason
    : `It ended with the code ${code}; the ticket is private, so the details are left out.`;
}

function blankReview(review: Review): Review {
  return { ...review, summary: LEFT_OUT, findings: blank(review.findings) };
}

function blank(findings: Finding[]): Finding[] {
  return findings.map((finding) => ({ ...finding, text: LEFT_OUT }));
}
