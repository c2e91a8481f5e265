import { redactSecrets } from "../../privacy/secrets/redact.js";
import { halt } from "../../runs/halt.js";
import { runConfinedWithHint } from "../../sandbox/confine/run.js";
import { inTurn } from "../../sandbox/network/turns.js";
import type { ActiveRun } from "../active-run.js";
import type { StepSettings } from "./kind.js";
import { commandFor } from "./placeholders.js";

const COMMAND_NOT_RUN = [126, 127];

export async function conditionHolds(run: ActiveRun, step: StepSettings): Promise<boolean> {
  if (step.if === undefined) return true;
  const { exitCode, output } = await shell(run, step, step.if, true);
  // A typo must not quietly skip the step, which may be a check.
  if (exitCode !== null && !COMMAND_NOT_RUN.includes(exitCode)) return exitCode === 0;
  throw halt(
    "failed",
    "step-failed",
    `The condition of "${step.name}" cannot run: ${output.trim().slice(-300)}`,
  );
}

/** Runs a step's command or condition, confined, in the sandbox. */
export async function shell(run: ActiveRun, step: StepSettings, template: string, isCondition = false) {
  const { state, plan, signal } = run;
  const result = await inTurn({ config: plan.config.sandbox, signal }, () =>
    runConfinedWithHint(commandFor(run, template), {
      tree: state.sandbox.worktree,
      source: state.checkout,
      config: plan.config.sandbox,
      isCondition,
      signal,
      idleMs: state.limits.idleMs,
    }),
  );
  signal.throwIfAborted();
  if (result.ended === "idle")
    throw halt("paused", "silent", `The step "${step.name}" was silent for the idle time limit.`);
  // Before it is cut short, as half of a secret would not be found.
  return { ...result, output: redactSecrets(result.output) };
}
