import { supervise } from "../platform/process.js";
import type { ActiveRun } from "./active-run.js";

const NOTIFY_MS = 10_000;

/** Runs the user's own command, unconfined. What happened reaches it only through variables. */
export async function notify(run: ActiveRun, outcome: string, reason: string): Promise<void> {
  const { notify: command } = run.plan.config;
  if (command === undefined) return;
  const { id, title, sandbox } = run.state;
  const { exitCode, output } = await supervise(["/bin/sh", "-c", command], {
    cwd: run.repository.root,
    env: {
      ...process.env,
      CST_RUN: id,
      CST_TASK: title,
      CST_BRANCH: sandbox.branch,
      CST_OUTCOME: outcome,
      CST_REASON: reason.slice(0, 2000),
    },
    signal: AbortSignal.timeout(NOTIFY_MS),
  });
  if (exitCode !== 0) run.emit("warn", `Your notify command failed: ${output.trim().slice(-300)}`);
}
