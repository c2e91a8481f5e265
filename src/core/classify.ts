import { findCategory } from "./classify/category.js";
import { findComplexity } from "./classify/complexity.js";
import { findIntent } from "./classify/intent.js";
import { parseTaskText } from "./classify/task-text.js";
import type { Cell } from "./route.js";

export interface Classification extends Cell {
  /** One line for each axis: category, intent, complexity. */
  reasons: string[];
}

/** Places a task on the three routing axes. When in doubt it is a change, which gets the middle model. */
export function classify(task: string): Classification {
  const text = parseTaskText(task);
  const asked = findIntent(text);
  const complexity = findComplexity(text, asked.ask);
  // Nobody explains a whole project without surveying it.
  const intent =
    asked.ask === "explain" && complexity.value === "systemic"
      ? { value: "explore" as const, reason: "explaining a whole project takes a survey" }
      : asked;
  const category = findCategory(text, intent.value);
  return {
    category: category.value,
    intent: intent.value,
    complexity: complexity.value,
    reasons: [category, intent, complexity].map(({ value, reason }) => `${value}: ${reason}`),
  };
}
