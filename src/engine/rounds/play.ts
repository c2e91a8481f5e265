import type { Evidence } from "../../evidence/evidence.js";
import { firstOfEachGate } from "../../evidence/gate.js";
import { filesOf } from "../../evidence/gates/test-changes.js";
import { progressLine, resultFor, rowsOf } from "../../evidence/verdict.js";
import {
  failureOf,
  lacksEvidence,
  openFindings,
  testChangeReason,
  unacceptedChanges,
  verdictOn,
} from "../../runs/evidence.js";
import { halt } from "../../runs/halt.js";
import type { Round } from "../../runs/schema.js";
import { plural, someOf } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { passOnQuestion } from "../agent/ask.js";
import type { StepResult } from "../steps/kind.js";
import { findLeftOut, findLeftOutAndLarge, refuseLeftOut } from "../work/left-out.js";
import { develop, justify, tellOfLeftOut } from "./develop.js";
import { writeJournal } from "./journal.js";
import { review } from "./review.js";
import { commitRound, enterRounds, openRound, type RoundsStep, roundOf } from "./round.js";
import { bringsNothingNew, stallOf } from "./stall.js";

const MOST_LINES = 10;

/** Develop, commit, check and review, until the work is approved or something ends the run. */
export async function playRounds(run: ActiveRun, step: RoundsStep): Promise<StepResult> {
  const { state } = run;
  for (let number = await enterRounds(run, step); ; number = await openRound(run, step, "agent")) {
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
  if (largeFiles) return resultFor("largeFiles");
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

/** Lets a person at the terminal steer after a round that did not pass. */
async function betweenRounds(run: ActiveRun, number: number): Promise<void> {
  const { state } = run;
  for (;;) {
    const round = roundOf(state, number);
    if (round.result === "approved" || round.result === "question") return;
    const choices = {
      findings: openFindings(state, round.review),
      testChanges: unacceptedChanges(state, round),
    };
    const choice = await run.offer((person, signal) => person.betweenRounds(choices, signal));
    if (!choice || choice.action === "continue") return;
    if (choice.action === "stop") throw halt("paused", "quit", `You stopped after round ${number}.`);
    if (choice.action === "ignore")
      run.record({ type: "findings-ignored", number, findings: choice.findings });
    else run.record({ type: "test-changes-accepted", changes: choices.testChanges });
    writeJournal(state);
  }
}

/** No rule can tell an honest change to a test from a bent one, so a person decides. */
async function settleTestChanges(run: ActiveRun, round: Round): Promise<void> {
  const { state, plan } = run;
  if (!verdictOn(state, round, plan.config).objections.some(({ code }) => code === "tests-changed")) return;
  const changes = unacceptedChanges(state, round);
  const reason = `${plural(changes.length, "test change")} for you to accept or refuse: ${someOf(filesOf(changes))}`;
  const said = testChangeReason(state);
  if (!(await run.ask(reason, (person, signal) => person.acceptTestChanges(changes, said, signal)))) {
    const hint = `To refuse, say why: cst compose resume ${state.id} --message "<what to do instead>"`;
    throw halt("blocked", "tests-changed", reason, { hint });
  }
  run.record({ type: "test-changes-accepted", changes });
}
