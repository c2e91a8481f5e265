import { bullets } from "../../text/markdown.js";
import { plural } from "../../text/text.js";
import { blocking, describeFinding, type Finding, type Review, reviewSchema } from "../answers.js";
import { type Acceptances, defineGate, type GateRow } from "../gate.js";

/** The share of words that two findings in one file have in common when they say the same thing. */
const SAME_FINDING = 0.7;

/** A read-only reviewer's answer about the commit; null when no review was asked for. */
export const reviewGate = defineGate({
  title: "Review",
  schema: reviewSchema.nullable(),
  rows(found, { accepted }) {
    if (!found) return [];
    const open = findingsLeftOpen(found, accepted);
    const level = open.length > 0 ? "fail" : found.verdict === "approve" ? "pass" : "note";
    return [
      { level, text: found.summary, byModel: true },
      ...open.map((finding, index) => rowOf(finding, "fail", `${index + 1}. `)),
      ...found.findings.filter(({ severity }) => severity === "nit").map((nit) => rowOf(nit, "note")),
    ];
  },
  objection: (found, { accepted }) => ({
    code: "not-approved",
    reason: `the review has ${plural(findingsLeftOpen(found, accepted).length, "open finding")}`,
  }),
  shortfall(found, { purpose }) {
    if (!found) return purpose === "run" ? { code: "unreviewed", reason: "there was no review" } : undefined;
    if (found.verdict === "approve") return undefined;
    return { code: "findings-ignored", reason: "you ignored the review's findings" };
  },
  assurance: (found) => (found ? "the reviewer approved" : undefined),
  feedback: (found, { accepted }) => ({
    "Review findings to fix": bullets(findingsLeftOpen(found, accepted).map(describeFinding)),
  }),
  remark: (_, { accepted }) => ({ title: "Ignored", lines: accepted.findings?.map(describeFinding) ?? [] }),
  setback: { result: "revise", journal: "changes requested", nextSubject: "Address the review" },
});

/** The findings that stand against the work: must and should, less those that the user has ignored. */
export function findingsLeftOpen(
  found: Review | null | undefined,
  { findings = [] }: Acceptances,
): Finding[] {
  return blocking(found ?? undefined).filter(
    (finding) => !findings.some((ignored) => isSame(finding, ignored)),
  );
}

/** `number` is what `resume --ignore` takes. */
function rowOf(finding: Finding, level: GateRow["level"], number = ""): GateRow {
  const { file, line } = finding;
  return { level, text: number + describeFinding(finding), file, line, byModel: true };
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
