import { filesOf } from "../../evidence/gates/test-changes.js";
import { openFindings, testChangeReason, unacceptedChanges, verdictOn } from "../../runs/evidence.js";
import { halt } from "../../runs/halt.js";
import type { Round } from "../../runs/schema.js";
import { plural, someOf } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { writeJournal } from "./journal.js";
import { roundOf } from "./round.js";

/** Lets a person at the terminal steer after a round that did not pass. */
export async function betweenRounds(run: ActiveRun, number: number): Promise<void> {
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
export async function settleTestChanges(run: ActiveRun, round: Round): Promise<void> {
  const { state, plan } = run;
  if (!verdictOn(state, round, plan.config).objections.some(({ code }) => code === "tests-changed")) return;
  const changes = unacceptedChanges(state, round);
  const reason = `${plural(changes.length, "test change")} for you to accept or refuse: ${someOf(filesOf(changes))}`;
  if (
    await run.ask(reason, (person, signal) =>
      person.acceptTestChanges(changes, testChangeReason(state), signal),
    )
  ) {
    run.record({ type: "test-changes-accepted", changes });
    return;
  }
  throw halt("blocked", "tests-changed", reason, {
    hint: `To refuse, say why: cst compose resume ${state.id} --message "<what to do instead>"`,
  });
}
