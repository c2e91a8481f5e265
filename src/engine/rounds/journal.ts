import { describeFinding, type Finding } from "../../evidence/answers.js";
import { setbackOf } from "../../evidence/verdict.js";
import { writeDocument } from "../../platform/documents.js";
import { openFindings } from "../../runs/evidence.js";
import type { Round, Run } from "../../runs/schema.js";
import { bullets, sections } from "../../text/markdown.js";
import { clip, firstLine } from "../../text/text.js";

/** Keeps comments.md and ralph-log.md for people to read. cst itself never reads them back. */
export function writeJournal(state: Run): void {
  const { worktree, branch } = state.sandbox;
  const entries = state.rounds.map(({ number, result, report, review }) => {
    const notes = [
      ...(report?.summary ? [`Developer: ${report.summary}`] : []),
      ...(review?.findings.map(describeFinding) ?? []),
    ];
    return [`Iteration ${number}: ${describeResult(result)}`, bullets(notes)].filter(Boolean).join("\n");
  });
  const head = `# Ralph Loop Log\n\nStarted: ${state.createdAt}\nBranch: ${branch}\nMax iterations: ${state.limits.maxIterations}`;
  writeDocument(worktree, "ralph-log.md", `${[head, ...entries].join("\n\n")}\n`);
  const review = state.rounds.findLast((round) => round.review)?.review;
  if (review) writeDocument(worktree, "comments.md", `# Code Review\n\n${comments(state, review)}\n`);
}

function describeResult(result: Round["result"]): string {
  if (result === "question") return "blocked on a question";
  return setbackOf(result)?.journal ?? result ?? "in progress";
}

function comments(state: Run, review: NonNullable<Round["review"]>): string {
  const open = openFindings(state, review);
  const list = (findings: readonly Finding[], severity?: Finding["severity"]) =>
    findings
      .filter((finding) => severity === undefined || finding.severity === severity)
      .map(
        ({ file, line, text }) =>
          `### [${file ?? "general"}${line ? `:${line}` : ""}] ${clip(firstLine(text), 80)}\n**Issue**: ${text}`,
      )
      .join("\n\n");
  return sections(
    {
      Summary: review.summary,
      "Must Fix": list(open, "must"),
      "Should Fix": list(open, "should"),
      Nitpicks: list(review.findings, "nit"),
      Ignored: list(state.ignoredFindings),
    },
    2,
  );
}
