import { isAllowedByConfig, setbackOf } from "../../../evidence/verdict.js";
import { lacksEvidence, verdictOn } from "../../../runs/evidence.js";
import { halt } from "../../../runs/halt.js";
import type { Round, Run } from "../../../runs/schema.js";
import { clip, plural } from "../../../text/text.js";
import type { ActiveRun } from "../../active-run.js";
import { snapshotDocuments } from "../../documents.js";
import type { Current } from "../current.js";
import { describeObjection } from "./stall.js";

/** The round to go on with, on entering the loop. Edits made while the run was at rest are judged first. */
export async function currentRound(run: ActiveRun, step: Current<"ralph">): Promise<Round> {
  const { state } = run;
  const last = state.rounds.findLast((round) => round.step === step.index);
  if (!last) return openRound(run, step, step.start === "review" && !state.note ? "person" : "agent");
  if (!last.commit) return last;

  const { commit } = await run.commit();
  if (state.note) return openRound(run, step, "agent");
  if (commit === last.commit && last === state.rounds.at(-1)) {
    if (last.result === "approved" && lacksEvidence(last)) last.result = undefined;
    if (!last.result || last.result === "approved") return last;
    // A step that only judges looks again at a failed check, as the user may have mended its surroundings.
    // So does any step at what the user may since have allowed in the config, such as a large file.
    const verified = state.rounds.findLast(({ verification }) => verification) ?? last;
    const looksAgain =
      [last, verified].some((round) => verdictOn(state, round).objections.some(isAllowedByConfig)) ||
      (!step.loops && last.result === "checks-failed");
    return openRound(run, step, looksAgain ? "person" : "agent");
  }
  if (last.result) return openRound(run, step, "person");
  await commitRound(run, last);
  return last;
}

export function openRound(run: ActiveRun, step: Current<"ralph">, author: Round["author"]): Round {
  const { state } = run;
  // A message is the user asking for one more round.
  if (author === "agent" && !state.note) {
    if (!step.loops)
      throw halt("failed", "not-approved", `The work did not pass: ${describeObjection(state)}.`);
    const own = state.liftedStepLimits.includes("maxIterations") ? undefined : step.maxIterations;
    const limit = own ?? state.limits.maxIterations;
    if (
      state.rounds.filter((round) => round.step === step.index && round.author === "agent").length >= limit
    ) {
      throw halt(
        "failed",
        "round-limit",
        `The limit of ${plural(limit, "round")} was reached: ${describeObjection(state)}.`,
      );
    }
  }
  const round: Round = {
    number: (state.rounds.at(-1)?.number ?? 0) + 1,
    step: step.index,
    author,
    from: state.head,
    note: state.note,
  };
  snapshotDocuments(state.sandbox.worktree, run.snapshotPath(`round-${round.number}`));
  state.note = undefined;
  state.rounds.push(round);
  return round;
}

/** Commits the sandbox as the round's work. Evidence about any other commit is dropped. */
export async function commitRound(run: ActiveRun, round: Round): Promise<void> {
  const body = round.justification ?? round.report?.summary ?? "";
  const { commit, tree } = await run.commit(
    [clip(subjectOf(run.state, round), 72), clip(body, 4000)].filter(Boolean).join("\n\n"),
  );
  if (commit !== round.commit)
    Object.assign(round, { commit, tree, verification: undefined, review: undefined });
}

function subjectOf(state: Run, round: Round): string {
  if (round.justification !== undefined) return "Reconsider the changed tests";
  if (round.from === state.base.commit) return state.title;
  return setbackOf(state.rounds[state.rounds.indexOf(round) - 1]?.result)?.nextSubject ?? state.title;
}
