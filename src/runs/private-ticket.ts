import type { Finding } from "../core/answers.js";
import type { Receipt } from "./receipt.js";
import type { Run } from "./schema.js";

const LEFT_OUT = "(left out: the ticket is private)";

/** Whether what cst prints must hold nothing of the run's ticket: the repository's readers can read a CI job's output. */
export function keepsTicketFromOutput({ ticket }: Pick<Run, "ticket">): boolean {
  return ticket?.withheld === true && Boolean(process.env.CI || process.env.TF_BUILD);
}

/** A receipt without the words of models, which have read the ticket and may repeat it. The evidence stays. */
export function withoutModelWords(receipt: Receipt): Receipt {
  const { outcome, code, review } = receipt;
  const blank = (findings: Finding[]) => findings.map((finding) => ({ ...finding, text: LEFT_OUT }));
  return {
    ...receipt,
    // Only the reason for a success is sure to be in cst's own words.
    reason:
      outcome === "verified"
        ? receipt.reason
        : `It ended with the code ${code}; the details are left out, as the ticket is private.`,
    hint: null,
    summary: null,
    testChangeReason: null,
    steps: receipt.steps.map((step) => ({ ...step, answer: undefined })),
    review: review && { ...review, summary: LEFT_OUT, findings: blank(review.findings) },
    openFindings: blank(receipt.openFindings),
    ignoredFindings: blank(receipt.ignoredFindings),
  };
}
