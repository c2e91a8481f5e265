import { halt } from "../../../runs/halt.js";
import { keepsTicketFromOutput } from "../../../runs/private-ticket.js";
import { denialHint } from "../../../sandbox/confine/denial.js";
import { excerptOf } from "../../../verify/results/excerpt.js";
import type { ActiveRun } from "../../active-run.js";
import type { Placed, StepPreview, StepResult } from "../kind.js";
import { shell } from "../shell.js";
import type { RunStep } from "./kind.js";

export async function runStep(run: ActiveRun, step: Placed<RunStep>): Promise<StepResult> {
  const { exitCode, output, withheld } = await shell(run, step, step.command);
  if (exitCode !== 0) {
    const details = [excerptOf(output, run.state.sandbox.worktree), denialHint(output), withheld];
    run.emit("fail", details.filter(Boolean).join("\n") || "no output");
    throw halt("failed", "step-failed", `The step "${step.name}" exited ${exitCode}.`, {
      hint: "A run keeps the steps that it began with. To skip this one, resume at a terminal.",
    });
  }
  // The command may print the task.
  if (output.trim() && !keepsTicketFromOutput(run.state)) run.emit("info", output.slice(-2000));
  await run.commit(`Run ${step.name}`);
  return "done";
}

export function preview({ command }: RunStep): StepPreview {
  return { command };
}
