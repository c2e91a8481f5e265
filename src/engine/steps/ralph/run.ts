import type { ActiveRun } from "../../active-run.js";
import { previewDeveloper } from "../../rounds/develop.js";
import { playRounds } from "../../rounds/play.js";
import { previewReviewer } from "../../rounds/review.js";
import type { Placed, PreviewContext, StepPreview, StepResult } from "../kind.js";
import type { RalphStep } from "./kind.js";

export function runStep(run: ActiveRun, step: Placed<RalphStep>): Promise<StepResult> {
  return playRounds(run, { ...step, loops: true });
}

export function preview(step: RalphStep, context: PreviewContext): StepPreview {
  return { calls: [previewDeveloper(step, context), previewReviewer(step, context)] };
}
