import { describeFinding, type Review, reviewSchema, settleReview } from "../../evidence/answers.js";
import { sectionsOf } from "../../evidence/verdict.js";
import { evidenceOf, openFindings, promptFactsOf } from "../../runs/evidence.js";
import { halt } from "../../runs/halt.js";
import { noteSections } from "../../runs/note.js";
import { asPlain, type Round } from "../../runs/schema.js";
import { bullets, sections } from "../../text/markdown.js";
import { clip, plural } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { askAgent } from "../agent/ask.js";
import { reviewerModel } from "../agent/model.js";
import { roleIn } from "../plan/roles.js";
import { textFor } from "../steps/placeholders.js";
import { planningSections } from "../work/documents.js";
import { describeChange } from "./diff.js";
import type { RoundsStep } from "./round.js";

const RULE =
  'Your last answer could not be used. Answer "revise" with at least one must or should finding, or else "approve".';

/** A usable review of the round's commit. An unusable one is asked for once more, and is never an approval. */
export async function review(
  run: ActiveRun,
  step: RoundsStep,
  reviewer: string,
  round: Round,
): Promise<Review> {
  // Whatever its file says, a reviewer cannot write.
  const role = { ...roleIn(run.plan, reviewer), access: "read" as const };
  const model = reviewerModel(run.plan, role, run.state.model ?? step.model);
  run.emit("step", `review (${model})`, round.number);
  const message = reviewerMessage(run, step, round, await describeChange(run));
  // The receipt needs the size of the change; measure it while the reviewer works.
  const measured = run.measureChange().catch(() => {});
  let problem = "";
  for (const text of [message, `${message}\n\n${RULE}`]) {
    const { answer } = await askAgent(run, {
      key: `round ${round.number}: review ${round.commit}`,
      step,
      round: round.number,
      role,
      model,
      message: text,
      answerSchema: reviewSchema,
    });
    await measured;
    const settled = settleReview(answer);
    if (settled) {
      const open = openFindings(run.state, settled);
      const verdict =
        settled.verdict === "approve" ? "review approves" : `review: ${plural(open.length, "open finding")}`;
      const numbered = open.map((finding, index) => `${index + 1}. ${describeFinding(finding)}`);
      run.emit(open.length > 0 ? "fail" : "pass", [verdict, ...numbered].join("\n"), round.number);
      return settled;
    }
    problem = answer ? "asked for changes without naming any" : "gave no verdict";
    run.emit("warn", `The reviewer ${problem}.`, round.number);
  }
  throw halt(
    "failed",
    "review-unusable",
    `The reviewer ${problem}, twice, so the work has no approving review.`,
  );
}

function reviewerMessage(run: ActiveRun, step: RoundsStep, round: Round, change: string): string {
  const { plan, state } = run;
  const earlier = state.rounds.findLast((other) => other.number !== round.number && other.review);
  const evidence = { ...evidenceOf(round), leftOut: asPlain(state.leftOut) };
  return sections({
    Task: plan.task,
    ...planningSections(run.snapshotPath(`step-${step.index}`)),
    ...noteSections(state.rounds.map(({ note }) => note)),
    "This step": textFor(run, step.prompt ?? ""),
    ...sectionsOf("forReviewer", evidence, promptFactsOf(state)),
    "Findings of the last review": bullets(openFindings(state, earlier?.review).map(describeFinding)),
    "Findings that the user has dismissed; do not raise them again": bullets(
      state.ignoredFindings.map(describeFinding),
    ),
    "The developer's claim": clip(round.report?.summary ?? "", 2000),
    Diff: change,
  });
}
