import prettyMs from "pretty-ms";
import { AccountError } from "../claude/account-errors.js";
import { asEndingCode } from "../evidence/outcome.js";
import { redactSecrets } from "../privacy/secrets/redact.js";
import { Halt, halt } from "../runs/halt.js";
import { holdSandbox, watchForStop } from "../runs/liveness.js";
import type { Ending } from "../runs/schema.js";
import { removeTemporary } from "../sandbox/confine/writable.js";
import { CstError, hasCode, messageOf } from "../text/errors.js";
import { type ActiveRun, notify } from "./active-run.js";
import { conclude } from "./conclude.js";
import { prepare } from "./setup/prepare.js";
import { walkSteps } from "./steps/walk.js";
import { noteAgentsBuilds } from "./work/builds.js";

/** Takes a run from wherever it stands to an ending, and records that. Gives the error that ended it, if any. */
export async function drive(run: ActiveRun): Promise<unknown> {
  const { state, repository, clock } = run;
  const { maxTimeMs } = state.limits;
  const releases = [
    watchForStop(repository, state.id, () =>
      run.abort(halt("paused", "stopped", "Stopped by cst compose stop.")),
    ),
    clock.limit(maxTimeMs, () =>
      run.abort(halt("paused", "time-limit", `The time limit of ${prettyMs(maxTimeMs)} was reached.`)),
    ),
  ];
  let failure: unknown;
  let ending: Ending;
  const rewound = state.ending?.code === "rewound";
  clock.start();
  try {
    run.record({ type: "started" });
    await holdSandbox(repository, state.sandbox.name, async () => {
      await prepare(run);
      run.frontend.onReady?.(state);
      // The edits that a rewind kept must not pass for the next round's work.
      if (rewound) await run.commit();
      await walkSteps(run);
    });
    ending = conclude(run);
  } catch (error) {
    // Whatever was cut short by an abort fails in its own way; the abort is the cause.
    failure = run.signal.aborted ? run.signal.reason : error;
    ending = endingFor(failure);
  }
  // The reason may quote a command's output, and goes into the record and to the user's notifier.
  ending = { ...ending, reason: redactSecrets(ending.reason) };
  ending = await run.hooks.afterSteps(run, ending);
  for (const release of releases) release();
  clock.stop();
  run.abort(new Halt(ending));
  await Promise.allSettled([
    run.verifier.dispose(),
    removeTemporary(run.path("session")),
    run.measureChange(),
    noteAgentsBuilds(run),
  ]);
  try {
    // The evidence first, so that nothing a hook writes is ahead of it.
    run.record();
    ending = await run.hooks.beforeEnd(run, ending);
    run.record({ type: "ended", ending });
  } catch (error) {
    // When the save fails, as on a full disk, the user still gets a receipt that says to resume, not to pay again.
    ending = endingFor(error);
    run.stage({ type: "ended", ending });
  }
  if (ending.code !== "interrupted" && ending.code !== "quit")
    await notify(run, ending.outcome, ending.reason);
  return failure;
}

export function endingFor(error: unknown): Ending {
  if (error instanceof Halt) return error.ending;
  if (error instanceof CstError) {
    const outcome = error instanceof AccountError ? "paused" : "failed";
    return { outcome, code: asEndingCode(error.code), reason: error.message, hint: error.hint };
  }
  if (hasCode(error, "ENOSPC", "EDQUOT")) {
    return {
      outcome: "failed",
      code: "disk-full",
      reason: messageOf(error),
      hint: "Free some disk space first.",
    };
  }
  return { outcome: "failed", code: "internal", reason: `cst failed: ${messageOf(error)}` };
}
