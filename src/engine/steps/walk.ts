import { halt } from "../../runs/halt.js";
import type { ActiveRun } from "../active-run.js";
import { takeInLateChanges } from "../left-out.js";
import type { Current } from "./current.js";
import { perform } from "./perform.js";
import { conditionHolds } from "./shell.js";

/** How often later steps may undo the evidence of earlier ones before the run gives up. */
const MOST_REJUDGINGS = 3;

/** Runs the first unfinished step until there is none. A person may skip, go back or quit before each. */
export async function walk(run: ActiveRun): Promise<void> {
  const steps = run.plan.steps.flatMap((step, index): Current[] => {
    const progress = run.state.steps[index];
    return progress ? [{ ...step, index, progress }] : [];
  });
  const guided = steps.filter(({ kind }) => kind !== "pr").length > 1;
  // Otherwise a command that cannot succeed could only be repeated.
  let stuck = steps.find(
    ({ kind, progress }) => progress.status === "running" && (kind === "run" || kind === "check"),
  );

  for (let rejudgings = 0; ; run.save()) {
    run.signal.throwIfAborted();
    const step = steps.find(({ progress }) => progress.status === "pending" || progress.status === "running");
    // Nothing is published or concluded on evidence about an earlier commit.
    if (step ? step.kind === "pr" : hasWorkedOnCode(run, steps)) await takeInLateChanges(run);
    const stale = !step || step.kind === "pr" ? staleJudge(run, steps) : undefined;
    if (stale) {
      if (++rejudgings > MOST_REJUDGINGS * steps.length)
        throw halt("failed", "unproven", "The steps keep changing the work after it is checked.");
      run.emit("info", `The branch changed after "${stale.name}", which runs again.`);
      stale.progress.status = "running";
      continue;
    }
    if (!step) return;

    const fresh = step.progress.status === "pending";
    if (fresh || step === stuck) {
      const choice = guided
        ? await run.offer((person, signal) => person.beforeStep(run.state, step.index, signal))
        : "next";
      if (choice === "quit") throw halt("paused", "quit", `You stopped before the step "${step.name}".`);
      if (choice === "previous") {
        const before = steps[step.index - 1];
        if (before) before.progress.status = "pending";
        continue;
      }
      if (step === stuck) stuck = undefined;
      if (choice === "skip" || (fresh && !(await conditionHolds(run, step)))) {
        run.emit(
          "info",
          `Skipped "${step.name}"${choice === "skip" ? "" : ": its condition does not hold"}.`,
        );
        Object.assign(step.progress, { status: "skipped", waived: choice === "skip" });
        continue;
      }
    }
    if (guided) run.emit("step", `step ${step.index + 1}/${steps.length}: ${step.name}`);
    if ((await perform(run, step)) === "back") askForChanges(run, steps.slice(0, step.index + 1));
  }
}

/** Sends the run's note to the last role that worked, whatever its condition says by now. What followed runs again. */
function askForChanges(run: ActiveRun, steps: Current[]): void {
  const author = steps.findLast(
    ({ kind, progress }) => progress.status === "done" && (kind === "role" || kind === "ralph"),
  );
  for (const { progress } of steps.slice(author ? author.index + 1 : -1))
    Object.assign(progress, { status: "pending", approved: undefined });
  if (author) {
    author.progress.status = "running";
    return;
  }
  run.state.note = undefined;
  run.emit("warn", "No role has worked before this step, so there is nobody to make that change.");
}

/** A run that only read the sandbox, such as a retro, leaves a person's uncommitted edits alone. */
function hasWorkedOnCode({ state }: ActiveRun, steps: Current[]): boolean {
  if (state.inPlace) return false;
  return steps.some(
    (step) =>
      step.progress.status === "done" &&
      (step.kind === "ralph" || step.kind === "check" || step.progress.from !== state.head),
  );
}

/** A finished step whose judgement is about another commit than the branch's tip. */
function staleJudge({ state }: ActiveRun, steps: Current[]): Current | undefined {
  const done = steps.filter(({ progress }) => progress.status === "done");
  const loops = done.filter((step) => step.kind === "ralph");
  const loop = loops.findLast(({ reviewer }) => reviewer !== null) ?? loops.at(-1);
  const evidence = [state.rounds.at(-1), state.rounds.findLast(({ step }) => step === loop?.index)];
  if (loop && evidence.some((round) => round?.commit !== state.head)) return loop;
  // A check that came before the work was about the starting point. Once the work is judged, each is about the result.
  const lastAuthor =
    done
      .filter(({ index }) => !loop || index <= loop.index)
      .findLast((step) => step.kind === "role" || (step.kind === "ralph" && step.loops))?.index ?? -1;
  return done.find(
    ({ index, progress }) => index > lastAuthor && progress.check && progress.check.commit !== state.head,
  );
}
