import { blocking, type Finding, type Review } from "../evidence/answers.js";
import type { Round, Run } from "./schema.js";

/** The share of words that two findings in one file have in common when they say the same thing. */
const SAME_FINDING = 0.7;

/** The findings that stand against the work: must and should, less those that the user has ignored. */
export function openFindings(run: Run, review: Review | undefined): Finding[] {
  return blocking(review).filter(
    (finding) => !run.ignoredFindings.some((ignored) => isSame(finding, ignored)),
  );
}

/** With nothing left open, the round passes. */
export function ignoreFindings(run: Run, round: Round, findings: Finding[]): void {
  run.ignoredFindings.push(...findings);
  if (round.result === "revise" && openFindings(run, round.review).length === 0) round.result = "approved";
}

/** Lines move and reviewers reword, so neither has to match exactly. */
function isSame(a: Finding, b: Finding): boolean {
  if (a.file !== b.file) return false;
  const [first, second] = [words(a.text), words(b.text)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared >= SAME_FINDING * Math.max(first.size, second.size);
}

function words(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}
