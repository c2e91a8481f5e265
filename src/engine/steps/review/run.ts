import type { ActiveRun } from "../../active-run.js";
import type { Placed, PreviewContext, StepPreview, StepResult } from "../kind.js";
import { playRounds } from "../ralph/loop.js";
import { previewReviewer } from "../ralph/review.js";
import type { ReviewStep } from "./kind.js";

export function runStep(run: ActiveRun, step: Placed<ReviewStep>): Promise<StepResult> {
  return playRounds(run, { ...step, start: "review", loops: false });
}

export function preview(step: ReviewStep, context: PreviewContext): StepPreview {
  return { kind: "ralph", calls: [previewReviewer(step, context)] };
}
