import { halt } from "../../runs/halt.js";
import { denialHint } from "../../sandbox/confine/denial.js";
import { runConfinedWithHint } from "../../sandbox/confine/run.js";
import { inTurn } from "../../sandbox/network/turns.js";
import { excerptOf } from "../../verify/results/excerpt.js";
import type { ActiveRun } from "../active-run.js";
import type { Current } from "./current.js";
import { commandFor } from "./placeholders.js";

const COMMAND_NOT_RUN = [126, 127];

/** A shell command in the sandbox. What it changes is committed. */
export async function runStep(run: ActiveRun, step: Current<"run">): Promise<void> {
  const { exitCode, output, withheld } = await shell(run, step, step.command);
  if (exitCode !== 0) {
    run.emit(
      "fail",
      [excerptOf(output, run.state.sandbox.worktree), denialHint(output), withheld]
        .filter(Boolean)
        .join("\n") || "no output",
    );
    throw halt("failed", "step-failed", `The step "${step.name}" exited ${exitCode}.`, {
      hint: "A run keeps the steps that it began with. To skip this one, resume at a terminal.",
    });
  }
  if (output.trim()) run.emit("say", output.slice(-2000));
  await run.commit(`Run ${step.name}`);
}

/** A command that must pass on the branch's tip, in the check tree. */
export async function checkStep(run: ActiveRun, step: Current<"check">): Promise<void> {
  await run.commit();
  const [result] = await run.verifier.runChecks(run.state.head, [commandFor(run, step.command)]);
  if (!result) return;
  step.progress.check = { ...result, command: step.command, commit: run.state.head };
  run.emit(
    result.status === "passed" ? "pass" : "fail",
    [step.name, result.excerpt].filter(Boolean).join("\n"),
  );
  if (result.status !== "passed") throw halt("failed", "check-failed", `The check \`${step.name}\` fails.`);
}

export async function conditionHolds(run: ActiveRun, step: Current): Promise<boolean> {
  if (step.if === undefined) return true;
  const { exitCode, output } = await shell(run, step, step.if);
  // A typo must not quietly skip the step, which may be a check.
  if (exitCode !== null && !COMMAND_NOT_RUN.includes(exitCode)) return exitCode === 0;
  throw halt(
    "failed",
    "step-failed",
    `The condition of "${step.name}" cannot run: ${output.trim().slice(-300)}`,
  );
}

async function shell(run: ActiveRun, step: Current, template: string) {
  const { state, plan, signal } = run;
  const result = await inTurn({ config: plan.config.sandbox, signal }, () =>
    runConfinedWithHint(commandFor(run, template), {
      tree: state.sandbox.worktree,
      source: state.checkout,
      config: plan.config.sandbox,
      signal,
      idleMs: state.limits.idleMs,
    }),
  );
  signal.throwIfAborted();
  if (result.ended === "idle")
    throw halt("paused", "silent", `The step "${step.name}" was silent for the idle time limit.`);
  // Before it is cut short, as half of a secret would not be found.
  return { ...result, output: run.privacy.redact(result.output) };
}
