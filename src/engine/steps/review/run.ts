import type { ActiveRun } from "../../active-run.js";
import { playRounds } from "../../rounds/play.js";
import { previewReviewer } from "../../rounds/review.js";
import type { Placed, PreviewContext, StepPreview, StepResult } from "../kind.js";
import type { ReviewStep } from "./kind.js";

export function runStep(run: ActiveRun, step: Placed<ReviewStep>): Promise<StepResult> {
  return playRounds(run, { ...step, start: "review", loops: false });
}

export function preview(step: ReviewStep, context: PreviewContext): StepPreview {
  return { kind: "ralph", calls: [previewReviewer(step, context)] };
}
