import type { Evidence } from "../../../evidence/evidence.js";
import { firstOfEachGate } from "../../../evidence/gate.js";
import { progressLine, rowsOf } from "../../../evidence/verdict.js";
import { failureOf, lacksEvidence, testChangeReason, unacceptedChanges } from "../../../runs/evidence.js";
import type { Round } from "../../../runs/schema.js";
import type { ActiveRun } from "../../active-run.js";
import { findLargeFiles, findLeftOut, refuseLeftOut } from "../../left-out.js";
import type { Current } from "../current.js";
import { passOnQuestion } from "../question.js";
import { betweenRounds, settleTestChanges } from "./decisions.js";
import { develop, justify, tellOfLeftOut } from "./develop.js";
import { writeJournal } from "./journal.js";
import { review } from "./review.js";
import { commitRound, currentRound, openRound } from "./rounds.js";
import { stallOf } from "./stall.js";

const MOST_LINES = 10;

/** Develop, commit, check and review, until the work is approved or something ends the run. */
export async function ralph(run: ActiveRun, step: Current<"ralph">): Promise<void> {
  for (let round = await currentRound(run, step); ; round = openRound(run, step, "agent")) {
    round.result ??= await play(run, step, round);
    run.save();
    writeJournal(run.state);
    if (round.result === "question") await passOnQuestion(run, "developer", round.report?.summary ?? "");
    const stall = stallOf(run.state, round);
    if (stall) throw stall;
    await betweenRounds(run, round);
    if (round.result === "approved") return settleTestChanges(run, round);
  }
}

async function play(
  run: ActiveRun,
  step: Current<"ralph">,
  round: Round,
): Promise<NonNullable<Round["result"]>> {
  const { state } = run;
  if (round.author === "agent" && !round.report) await develop(run, step, round);
  if (!round.commit) await commitRound(run, round);
  if (round.report?.status === "blocked") return "question";
  const largeFiles = await findLargeFiles(run);
  round.largeFiles = largeFiles.length > 0 ? largeFiles : undefined;
  announce(run, round, { largeFiles });
  if (round.largeFiles) return "large-file";
  await settleLeftOut(run, step, round);
  const judged = state.rounds.findLast(
    (other) => other !== round && other.step === round.step && other.verification,
  );
  // After a message from the user, the same code may well be judged differently.
  const unchanged = round.author === "agent" && !round.note && round.tree === judged?.tree;
  if ((unchanged || round.tree === state.base.tree) && round.justification === undefined) return "stalled";

  let objection = await check(run, round);
  const mayAsk = round.author === "agent" && testChangeReason(state) === undefined;
  if (!objection && mayAsk && unacceptedChanges(state, round).length > 0) {
    await justify(run, step, round);
    await commitRound(run, round);
    objection = await check(run, round);
  }
  if (objection) return objection;
  if (round.tree === state.base.tree) return "stalled";

  // A step that only checks takes nothing away from a review of the same commit.
  round.review ??=
    step.reviewer === null
      ? state.rounds.findLast(({ commit, result }) => commit === round.commit && result === "approved")
          ?.review
      : await review(run, step, step.reviewer, round);
  return failureOf(state, round) ?? "approved";
}

/** The developer gets one turn to mend what the commit could not carry. */
async function settleLeftOut(run: ActiveRun, step: Current<"ralph">, round: Round): Promise<void> {
  await findLeftOut(run);
  if (round.author === "agent" && !round.toldOf && (await tellOfLeftOut(run, step, round))) {
    await commitRound(run, round);
    await findLeftOut(run);
  }
  refuseLeftOut(run);
}

/** Runs cst's own verification of the round's commit, unless it already has. */
async function check(run: ActiveRun, round: Round): Promise<Round["result"]> {
  if (lacksEvidence(round)) {
    run.emit("step", "check", round.number);
    round.verification = await run.verifier.verify(run.state.head);
    run.save();
    announce(run, round, round.verification);
  }
  return failureOf(run.state, round);
}

function announce(run: ActiveRun, round: Round, evidence: Partial<Evidence>): void {
  for (const row of firstOfEachGate(rowsOf(evidence, "run"), MOST_LINES)) {
    const line = progressLine(row);
    if (line) run.emit(row.level === "pass" ? "pass" : "fail", line, round.number);
  }
}
