import type { Evidence } from "../../evidence/evidence.js";
import { describeFailures } from "../../evidence/gates/checks.js";
import { feedbackOn, sectionsOf } from "../../evidence/verdict.js";
import { evidenceOf, promptFactsOf } from "../../runs/evidence.js";
import { noteSections } from "../../runs/note.js";
import type { Round, Run } from "../../runs/schema.js";
import { bullets, sections } from "../../text/markdown.js";
import { clip } from "../../text/text.js";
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
  const describeCheck = (command: string) =>
    `\`${command}\`${facts.failingOnBase.includes(command) ? " (already failed before any change)" : ""}`;
  return sections({
    Task: plan.task,
    Skills: plan.skills.text,
    ...documents,
    Checks: bullets(plan.checks.map(describeCheck)),
    "Do not change": bullets(plan.config.protect),
    "Output before any change": checked ? "" : describeFailures(state.baseline ?? []),
    "Work so far": (earlier.length > 0 || round.from !== state.base.commit) && workSoFar(state, earlier),
    ...feedbackOn(evidence, facts),
    ...noteSections([...earlier, round].map(({ note }) => note)),
  });
}

/** Asks about what these gates found, in the middle of a round. */
export function followUpMessage(plan: Plan, state: Run, round: Round, evidence: Partial<Evidence>): string {
  const questions = sectionsOf("followUp", evidence, promptFactsOf(state));
  return sections({ Task: plan.task, "Work so far": workSoFar(state, [round]), ...questions });
}

function workSoFar({ base }: Run, rounds: readonly Round[]): string {
  const recap = ({ number, author, report }: Round) =>
    `Round ${number}: ${author === "person" ? "the user edited the code." : clip(report?.summary ?? "", 1500)}`;
  return `It is committed; \`git diff ${base.commit.slice(0, 12)}\` shows it.\n${bullets(rounds.map(recap))}`;
}
