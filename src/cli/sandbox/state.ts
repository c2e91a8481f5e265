import type { SandboxSummary } from "../../workflows/sandboxes/list.js";
import { paintOutcome } from "../compose/outcome.js";
import { style } from "../style.js";

export const NONE_YET = "No sandboxes yet. Make one: cst sandbox create <name>";

export function paintState(text: string, state: SandboxSummary["state"]): string {
  if (state === "idle" || state === "changed") return text;
  const isDamaged =
    state === "missing" || state === "broken" || state === "unfinished" || state === "removing";
  return isDamaged ? style.red(text) : paintOutcome(text, state);
}
