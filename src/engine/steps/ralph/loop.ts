import { describeLargeFile, describeSecret, failedChecks } from "../../../evidence/evidence.js";
import { openFindings } from "../../../runs/findings.js";
import type { Round } from "../../../runs/schema.js";
import { testChangeReason, unacceptedChanges } from "../../../runs/test-changes.js";
import { someOf } from "../../../text/text.js";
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
  if (await addsLargeFiles(run, round)) return "large-file";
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
  return openFindings(state, round.review).length > 0 ? "revise" : "approved";
}

async function addsLargeFiles(run: ActiveRun, round: Round): Promise<boolean> {
  const found = await findLargeFiles(run);
  round.largeFiles = found.length > 0 ? found : undefined;
  if (round.largeFiles)
    run.emit("fail", `very large files added: ${someOf(found.map(describeLargeFile))}`, round.number);
  return found.length > 0;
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
async function check(
  run: ActiveRun,
  round: Round,
): Promise<"protected" | "secret" | "checks-failed" | undefined> {
  if (!round.verification) {
    run.emit("step", "check", round.number);
    round.verification = await run.verifier.verify(run.state.head);
    run.save();
    const { checks, protectedPaths, secrets, testChanges } = round.verification;
    for (const { command, status } of checks) {
      run.emit(
        status === "passed" ? "pass" : "fail",
        `${command} ${status === "passed" ? "passes" : "fails"}`,
        round.number,
      );
    }
    if (protectedPaths.length > 0)
      run.emit("fail", `protected paths changed: ${someOf(protectedPaths)}`, round.number);
    if (secrets.length > 0)
      run.emit("fail", `secrets added: ${someOf(secrets.map(describeSecret))}`, round.number);
    for (const { file, test, kind } of testChanges.slice(0, 10)) {
      run.emit("fail", `test ${kind}: ${file}${test ? ` › ${test}` : ""}`, round.number);
    }
  }
  if (round.verification.protectedPaths.length > 0) return "protected";
  if (round.verification.secrets.length > 0) return "secret";
  return failedChecks(round.verification.checks).length > 0 ? "checks-failed" : undefined;
}
