import type { Evidence } from "../../evidence/evidence.js";
import { firstOfEachGate } from "../../evidence/gate.js";
import { progressLine, rowsOf } from "../../evidence/verdict.js";
import { failureOf, lacksEvidence, testChangeReason, unacceptedChanges } from "../../runs/evidence.js";
import type { ActiveRun } from "../active-run.js";
import { passOnQuestion } from "../agent/ask.js";
import type { StepResult } from "../steps/kind.js";
import { findLeftOut, findLeftOutAndLarge, refuseLeftOut } from "../work/left-out.js";
import { betweenRounds, settleTestChanges } from "./decisions.js";
import { develop, justify, tellOfLeftOut } from "./develop.js";
import { writeJournal } from "./journal.js";
import { review } from "./review.js";
import { commitRound, enterRounds, openRound, type RoundsStep, roundOf } from "./round.js";
import { bringsNothingNew, stallOf } from "./stall.js";

const MOST_LINES = 10;

/** Develop, commit, check and review, until the work is approved or something ends the run. */
export async function playRounds(run: ActiveRun, step: RoundsStep): Promise<StepResult> {
  const { state } = run;
  for (let number = await enterRounds(run, step); ; number = openRound(run, step, "agent")) {
    const round = () => roundOf(state, number);
    if (!round().result)
      run.record({ type: "round-finished", number, result: await play(run, step, number) });
    writeJournal(state);
    if (round().result === "question") await passOnQuestion(run, "developer", round().report?.summary ?? "");
    const stall = stallOf(state, round());
    if (stall) throw stall;
    await betweenRounds(run, number);
    if (round().result !== "approved") continue;
    await settleTestChanges(run, round());
    return "done";
  }
}

/** Does what the round still lacks, and gives its result. */
async function play(run: ActiveRun, step: RoundsStep, number: number): Promise<string> {
  const { state } = run;
  const round = () => roundOf(state, number);
  const byAgent = round().author === "agent";
  if (byAgent && !round().report) await develop(run, step, number);
  if (!round().commit) await commitRound(run, number);
  if (round().report?.status === "blocked") return "question";
  const found = await findLeftOutAndLarge(run);
  const largeFiles = found.length > 0 ? found : undefined;
  run.stage({ type: "round-updated", number, fields: { largeFiles } });
  announce(run, number, { largeFiles: found });
  if (largeFiles) return "large-file";
  // The developer gets one turn to mend what the commit could not carry.
  if (byAgent && !round().toldOf && (await tellOfLeftOut(run, step, round()))) {
    await commitRound(run, number);
    await findLeftOut(run);
  }
  refuseLeftOut(run);
  if (bringsNothingNew(state, round())) return "stalled";

  let failure = await check(run, number);
  const mayAsk = byAgent && testChangeReason(state) === undefined;
  if (!failure && mayAsk && unacceptedChanges(state, round()).length > 0) {
    await justify(run, step, round());
    await commitRound(run, number);
    failure = await check(run, number);
  }
  if (failure) return failure;
  if (round().tree === state.base.tree) return "stalled";

  if (!round().review) {
    // A step that only checks takes nothing away from a review of the same commit.
    const given = step.reviewer
      ? await review(run, step, step.reviewer, round())
      : state.rounds.findLast(({ commit, result }) => commit === state.head && result === "approved")?.review;
    run.record({ type: "round-updated", number, fields: { review: given } });
  }
  return failureOf(state, round()) ?? "approved";
}

/** Runs cst's own verification of the round's commit, unless it already has. */
async function check(run: ActiveRun, number: number): Promise<string | undefined> {
  const { state } = run;
  if (lacksEvidence(roundOf(state, number))) {
    run.emit("step", "check", number);
    const verification = await run.verifier.verify(state.head);
    run.record({ type: "round-updated", number, fields: { verification } });
    announce(run, number, verification);
  }
  return failureOf(state, roundOf(state, number));
}

function announce(run: ActiveRun, number: number, evidence: Partial<Evidence>): void {
  for (const row of firstOfEachGate(rowsOf(evidence, "run"), MOST_LINES)) {
    const line = progressLine(row);
    if (line) run.emit(row.level === "pass" ? "pass" : "fail", line, number);
  }
}
