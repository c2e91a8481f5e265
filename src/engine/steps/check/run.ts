import { halt } from "../../../runs/halt.js";
import type { ActiveRun } from "../../active-run.js";
import type { Placed, StepPreview, StepResult } from "../kind.js";
import { commandFor } from "../placeholders.js";
import type { CheckStep } from "./kind.js";

export async function runStep(
  run: ActiveRun,
  { index, name, command }: Placed<CheckStep>,
): Promise<StepResult> {
  const { commit } = await run.commit();
  const [result] = await run.verifier.runChecks(commit, [commandFor(run, command)]);
  if (!result) return "done";
  run.stage({ type: "step-updated", index, fields: { check: { ...result, command, commit } } });
  run.emit(result.status === "passed" ? "pass" : "fail", [name, result.excerpt].filter(Boolean).join("\n"));
  if (result.status !== "passed") throw halt("failed", "check-failed", `The check \`${name}\` fails.`);
  return "done";
}

export function preview({ command }: CheckStep): StepPreview {
  return { command };
}
