import type { SandboxSummary } from "../../workflows/sandboxes/list.js";
import { paintOutcome } from "../compose/outcome.js";
import { style } from "../style.js";

export const NONE_YET = "No sandboxes yet. Make one: cst sandbox create <name>";

export function paintState(text: string, state: SandboxSummary["state"]): string {
  switch (state) {
    case "idle":
    case "changed":
      return text;
    case "missing":
    case "broken":
    case "unfinished":
    case "removing":
      return style.red(text);
    default:
      return paintOutcome(text, state);
  }
}
