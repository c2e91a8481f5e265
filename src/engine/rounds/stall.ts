import { deadEndOf, rowsOf } from "../../evidence/verdict.js";
import { evidenceOf, verdictOn } from "../../runs/evidence.js";
import { Halt, halt } from "../../runs/halt.js";
import type { Round, Run } from "../../runs/schema.js";
import { clip } from "../../text/text.js";

const SAME_FAILURES = 3;

export function otherRoundsOfStep({ rounds }: Run, { number, step }: Round): Round[] {
  return rounds.filter((other) => other.number !== number && other.step === step);
}

/** Whether the round's code is the base's, or what the step has checked already. */
export function bringsNothingNew(state: Run, round: Round): boolean {
  const checked = otherRoundsOfStep(state, round).findLast(({ verification }) => verification);
  // After a message from the user, the same code may well get another review.
  const unchanged = round.author === "agent" && !round.note && round.tree === checked?.tree;
  return (unchanged || round.tree === state.base.tree) && round.justification === undefined;
}

/** Why another round would only spend money, if it would. */
export function stallOf(state: Run, round: Round): Halt | undefined {
  if (round.result === "question" || round.result === "approved") return undefined;
  const deadEnd = deadEndOf(evidenceOf(round), state.sandbox.worktree);
  if (deadEnd) return new Halt({ outcome: "blocked", ...deadEnd });
  const stalled = (what: string) =>
    halt("failed", "stalled", `Stalled: ${what}, and ${describeObjection(state)}.`);
  if (round.result === "stalled") {
    if (round.author === "person") return halt("failed", "no-change", "The branch holds no change to judge.");
    if (state.rounds.some(({ verification }) => verification)) {
      return stalled(
        `round ${round.number} ${round.commit === round.from ? "changed nothing" : "left no change"}`,
      );
    }
    const said = round.report?.summary ? ` It said: ${clip(round.report.summary, 300)}` : "";
    return halt("failed", "no-change", `Stalled: the developer made no change.${said}`);
  }
  // Going back to earlier code is no stall when it was asked for, as when a test edit is undone.
  if (round.author === "person" || round.note || round.justification) return undefined;

  const earlier = otherRoundsOfStep(state, round);
  const twin = earlier.find(({ tree, result }) => tree === round.tree && result === round.result);
  if (twin) return stalled(`round ${round.number} went back to the code of round ${twin.number}`);
  const recent = [...earlier, round].slice(-SAME_FAILURES).map(failureSignature);
  if (recent.length === SAME_FAILURES && recent[0] && recent.every((signature) => signature === recent[0])) {
    return stalled(`${SAME_FAILURES} rounds in a row failed in the same way`);
  }
  return undefined;
}

/** What still stands against the work, as the end of a sentence. */
export function describeObjection(state: Run): string {
  const last = state.rounds.findLast(({ result }) => result);
  const round = last?.largeFiles ? last : state.rounds.findLast(({ verification }) => verification);
  const [first] = round ? verdictOn(state, round).objections : [];
  if (first?.level !== "fail" && state.head === state.base.commit) return "the branch holds no change";
  return first?.reason ?? "the work is not verified";
}

/** The output of what failed, without what differs on every run, such as timings. */
function failureSignature(round: Round): string {
  const varying = /duration_ms\W+[\d.]+|[\d.]+\s?(ms|s|seconds?)\b|\d\d:\d\d:\d\d|0x[\da-f]+/gi;
  const rows = rowsOf(evidenceOf(round), "run");
  return rows.map(({ output = "" }) => output.replace(varying, "")).join("");
}
