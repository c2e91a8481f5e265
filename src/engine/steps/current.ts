import type { StepProgress } from "../../runs/schema.js";
import type { Step, StepOf } from "../plan/composition/step.js";

/** The step that is being run: what the plan says of it, and how far it has come. */
export type Current<Kind extends Step["kind"] = Step["kind"]> = StepOf<Kind> & {
  index: number;
  progress: StepProgress;
};
