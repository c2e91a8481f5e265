import { mayBeLifted, setbackOf } from "../../evidence/verdict.js";
import { lacksEvidence, verdictOn } from "../../runs/evidence.js";
import { halt } from "../../runs/halt.js";
import { asksForChanges } from "../../runs/note.js";
import type { Round, Run } from "../../runs/schema.js";
import { clip, plural } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { type AnyStep, progressOf } from "../steps/kind.js";
import { snapshotDocuments } from "../work/documents.js";
import { describeObjection } from "./stall.js";

/** A step that plays rounds, with the rules that it plays them by. */
export interface RoundsStep extends AnyStep {
  developer: string;
  /** Without one, a round has no review of its own. */
  reviewer?: string;
  /** More instructions for the reviewer. */
  prompt?: string;
  start: "develop" | "review";
  /** Whether the developer gets a round that failed without the user asking. */
  loops: boolean;
  maxIterations?: number;
}

/** The round as it stands now. */
export function roundOf({ rounds }: Run, number: number): Round {
  const round = rounds.find((each) => each.number === number);
  if (!round) throw new Error(`the run has no round ${number}`);
  return round;
}

/** The number of the round to go on with, on entering the step. Edits made while the run was at rest come first. */
export async function enterRounds(run: ActiveRun, step: RoundsStep): Promise<number> {
  const { state } = run;
  const last = state.rounds.findLast((round) => round.step === step.index);
  if (!last)
    return openRound(run, step, step.start === "review" && !asksForChanges(state) ? "person" : "agent");
  const { number } = last;
  if (!last.commit) return number;

  await run.commit();
  const author = nextAuthor(state, step, last);
  if (author) return openRound(run, step, author);
  if (state.head !== last.commit) await commitRound(run, number);
  else if (last.result === "approved" && lacksEvidence(last)) run.stage({ type: "round-reopened", number });
  return number;
}

/** Whose round follows `last`, the step's latest. Undefined when `last` itself is still to be dealt with. */
function nextAuthor(state: Run, step: RoundsStep, last: Round): Round["author"] | undefined {
  if (asksForChanges(state)) return "agent";
  if (!last.result) return undefined;
  if (state.head !== last.commit || last.number !== state.rounds.at(-1)?.number) return "person";
  if (last.result === "approved") return undefined;
  // The user may since have allowed a large file in the config, or mended what a failed check needs.
  const verified = state.rounds.findLast(({ verification }) => verification) ?? last;
  const looksAgain = (round: Round, changed: "config" | "machine") =>
    verdictOn(state, round).objections.some((objection) => mayBeLifted(objection, changed));
  if (looksAgain(last, "config") || looksAgain(verified, "config")) return "person";
  if (!step.loops && looksAgain(last, "machine")) return "person";
  return progressOf(state, step).unhandled ? undefined : "agent";
}

export async function openRound(run: ActiveRun, step: RoundsStep, author: Round["author"]): Promise<number> {
  const { state } = run;
  if (author === "agent" && !asksForChanges(state)) refuseBeyondLimit(state, step);
  const number = (state.rounds.at(-1)?.number ?? 0) + 1;
  await snapshotDocuments(state.sandbox.worktree, run.snapshotPath(`round-${number}`));
  run.stage({ type: "round-opened", index: step.index, author });
  return number;
}

function refuseBeyondLimit(state: Run, step: RoundsStep): void {
  if (!step.loops)
    throw halt("failed", "not-approved", `The work did not pass: ${describeObjection(state)}.`);
  const own = state.liftedStepLimits.includes("maxIterations") ? undefined : step.maxIterations;
  const limit = own ?? state.limits.maxIterations;
  if (state.rounds.filter((round) => round.step === step.index && round.author === "agent").length < limit)
    return;
  throw halt(
    "failed",
    "round-limit",
    `The limit of ${plural(limit, "round")} was reached: ${describeObjection(state)}.`,
  );
}

/** Commits the sandbox as the round's work. */
export async function commitRound(run: ActiveRun, number: number): Promise<void> {
  const round = roundOf(run.state, number);
  const body = round.justification ?? round.report?.summary ?? "";
  const { commit, tree } = await run.commit(
    [clip(subjectOf(run.state, round), 72), clip(body, 4000)].filter(Boolean).join("\n\n"),
  );
  run.stage({ type: "round-committed", number, commit, tree });
}

function subjectOf(state: Run, round: Round): string {
  if (round.justification !== undefined) return "Reconsider the changed tests";
  if (round.from === state.base.commit) return state.title;
  return setbackOf(state.rounds[state.rounds.indexOf(round) - 1]?.result)?.nextSubject ?? state.title;
}
