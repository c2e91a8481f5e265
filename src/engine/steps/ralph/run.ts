import type { ActiveRun } from "../../active-run.js";
import type { Placed, PreviewContext, StepPreview, StepResult } from "../kind.js";
import { previewDeveloper } from "./develop.js";
import type { RalphStep } from "./kind.js";
import { playRounds } from "./loop.js";
import { previewReviewer } from "./review.js";

export function runStep(run: ActiveRun, step: Placed<RalphStep>): Promise<StepResult> {
  return playRounds(run, { ...step, loops: true });
}

export function preview(step: RalphStep, context: PreviewContext): StepPreview {
  return { calls: [previewDeveloper(step, context), previewReviewer(step, context)] };
}
