import { howToRestore } from "../../evidence/gate.js";
import { describeFailures } from "../../evidence/gates/checks.js";
import { describeLeftOut, type LeftOut } from "../../evidence/gates/left-out.js";
import { describeTestChange, type TestChange } from "../../evidence/gates/test-changes.js";
import { feedbackOn } from "../../evidence/verdict.js";
import { evidenceOf, promptFactsOf } from "../../runs/evidence.js";
import { noteSections } from "../../runs/note.js";
import type { Round, Run } from "../../runs/schema.js";
import { bullets, sections } from "../../text/markdown.js";
import { clip, someLines } from "../../text/text.js";
import type { Plan } from "../plan/plan.js";

/** What stays the same from round to round comes first, so that the prompt cache holds. */
export function developerMessage(
  plan: Plan,
  state: Run,
  round: Round,
  documents: Record<string, string | undefined>,
): string {
  const earlier = state.rounds.filter(({ number }) => number < round.number);
  const checked = earlier.findLast(({ verification }) => verification);
  const last = earlier.at(-1);
  const evidence = { ...(checked && evidenceOf(checked)), largeFiles: last && evidenceOf(last).largeFiles };
  const facts = promptFactsOf(state);
  return sections({
    Task: plan.task,
    Skills: plan.skills.text,
    ...documents,
    Checks: bullets(
      plan.checks.map(
        (command) =>
          `\`${command}\`${facts.failingOnBase.includes(command) ? " (already failed before any change)" : ""}`,
      ),
    ),
    "Do not change": bullets(plan.config.protect),
    "Output before any change": checked ? "" : describeFailures(state.baseline ?? []),
    "Work so far":
      (earlier.length > 0 || round.from !== state.base.commit) &&
      `It is committed; \`git diff ${state.base.commit.slice(0, 12)}\` shows it.\n${bullets(earlier.map(recap))}`,
    ...feedbackOn(evidence, facts),
    ...noteSections([...earlier, round].map(({ note }) => note)),
  });
}

export function justificationMessage(plan: Plan, state: Run, round: Round, changes: TestChange[]): string {
  return sections({
    Task: plan.task,
    "Work so far": `It is committed; \`git diff ${state.base.commit.slice(0, 12)}\` shows it.\n${bullets([recap(round)])}`,
    "Existing tests that it changes": bullets(changes.map(describeTestChange)),
    "What to do": [
      "A person will have to accept each of these changes. If the task does not require one, undo it and make the original test pass.",
      howToRestore(state.base.commit),
      "If the task does require it, leave it, and give the reason for each in your summary. Never undo behaviour that the task asks for.",
    ].join(" "),
  });
}

export function leftOutMessage(plan: Plan, state: Run, round: Round, leftOut: LeftOut[]): string {
  return sections({
    Task: plan.task,
    "Work so far": `It is committed; \`git diff ${state.base.commit.slice(0, 12)}\` shows it.\n${bullets([recap(round)])}`,
    "Edits that the commit does not hold": bullets(someLines(leftOut.map(describeLeftOut), 50)),
    "What to do": [
      "The checks, the reviewer and the user get only the commit.",
      "If the task needs one of these, put the change where git tracks it: move the file, un-ignore it, or delete an inner .git folder that you made.",
      "Undo those that it does not need; ignored build output may stay.",
      "If the change can only be made where it is, leave it and say so: a person will have to commit it.",
    ].join(" "),
  });
}

function recap({ number, author, report }: Round): string {
  return `Round ${number}: ${author === "person" ? "the user edited the code." : clip(report?.summary ?? "", 1500)}`;
}
