import { modelFor, reviewerModel } from "../agent/model.js";
import { roleIn } from "../plan/roles.js";
import { developerMessage } from "../rounds/developer-message.js";
import type { RoundsStep } from "../rounds/round.js";
import type { PreviewContext, StepPreview } from "./kind.js";
import { previewText } from "./placeholders.js";

export { playRounds as runStep } from "../rounds/play.js";

/** `--json` calls every step that plays rounds a `ralph`. */
export function preview(step: Omit<RoundsStep, "index">, context: PreviewContext): StepPreview {
  const { plan, state } = context;
  const { developer, reviewer, prompt = "" } = step;
  const given = state.model ?? step.model;
  const calls = [];
  if (step.loops) {
    const first = { number: 1, step: 0, author: "agent", from: state.head } as const;
    const message = developerMessage(plan, state, first, {});
    calls.push({ role: developer, model: modelFor(plan, roleIn(plan, developer), given), message });
  }
  if (reviewer) {
    const message = `<the task, the check results and the diff>${prompt && `\n\n${previewText(context, prompt)}`}`;
    calls.push({ role: reviewer, model: reviewerModel(plan, roleIn(plan, reviewer), given), message });
  }
  return { kind: "ralph", calls };
}
