import { exitCodeAfter, onStopSignals } from "../platform/signals.js";
import { halt } from "../runs/halt.js";
import type { Context } from "./context.js";

/** Turns Ctrl-C, SIGTERM and SIGHUP into a pause. A second Ctrl-C exits at once; the run still resumes. */
export function watchInterrupts() {
  const controller = new AbortController();
  let exitCode: number | undefined;
  const interrupt = (name: NodeJS.Signals) => {
    if (exitCode !== undefined && name === "SIGINT") process.exit(exitCode);
    exitCode ??= exitCodeAfter(name);
    controller.abort(halt("paused", "interrupted", `Interrupted by ${name === "SIGINT" ? "Ctrl-C" : name}.`));
  };

  return {
    signal: controller.signal,
    interrupt,
    /** Set once a signal has come. */
    exitCode: () => exitCode,
    release: onStopSignals(interrupt),
  };
}

/** Does work that Ctrl-C can stop. `left` completes the message "Interrupted; …". */
export async function interruptible(
  context: Context,
  left: string,
  work: (signal: AbortSignal) => Promise<void>,
) {
  const stop = watchInterrupts();
  try {
    await work(stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    process.exitCode = stop.exitCode();
    context.result({ outcome: "paused", reason: "interrupted" }, () => `Interrupted; ${left}.`);
  } finally {
    stop.release();
  }
}
