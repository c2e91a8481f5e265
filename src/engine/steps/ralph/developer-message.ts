import { describeFinding } from "../../../evidence/answers.js";
import {
  type CheckResult,
  describeLargeFile,
  describeLeftOut,
  describeSecret,
  describeTestChange,
  failedChecks,
  LARGE_FILE_MB,
  type LeftOut,
  type TestChange,
} from "../../../evidence/evidence.js";
import { openFindings } from "../../../runs/findings.js";
import { noteSections } from "../../../runs/note.js";
import type { Round, Run } from "../../../runs/schema.js";
import { bullets, fenced, sections } from "../../../text/markdown.js";
import { clip, someLines } from "../../../text/text.js";
import type { Plan } from "../../plan/plan.js";

/** What stays the same from round to round comes first, so that the prompt cache holds. */
export function developerMessage(
  plan: Plan,
  state: Run,
  round: Round,
  documents: Record<string, string | undefined>,
): string {
  const earlier = state.rounds.filter(({ number }) => number < round.number);
  const judged = earlier.findLast(({ verification }) => verification);
  const { checks = [], protectedPaths = [], secrets = [] } = judged?.verification ?? {};
  const largeFiles = earlier.at(-1)?.largeFiles;
  const failingAtBase = failedChecks(state.baseline ?? []);
  return sections({
    Task: plan.task,
    Skills: plan.skills.text,
    ...documents,
    Checks: bullets(
      plan.checks.map(
        (command) =>
          `\`${command}\`${failingAtBase.some((check) => check.command === command) ? " (already failed before any change)" : ""}`,
      ),
    ),
    "Do not change": bullets(plan.config.protect),
    "Output before any change": judged ? "" : failures(failingAtBase),
    "Work so far":
      (earlier.length > 0 || round.from !== state.base.commit) &&
      `It is committed; \`git diff ${state.base.commit.slice(0, 12)}\` shows it.\n${bullets(earlier.map(recap))}`,
    "Protected paths that you must restore":
      protectedPaths.length > 0 && `${bullets(protectedPaths)}\n${howToRestore(state)}`,
    "Secrets that you must take out":
      secrets.length > 0 &&
      `${bullets(secrets.slice(0, 50).map(describeSecret))}\nRead them from the environment instead, and delete any env file that you added. In tests and samples, use an obvious placeholder.`,
    "Very large files that you must take out":
      largeFiles &&
      `${bullets(largeFiles.slice(0, 50).map(describeLargeFile))}\nNo file may grow beyond ${LARGE_FILE_MB} MB. Delete or shrink them; if a tool writes them, have git ignore them. If the task needs one, report \`blocked\`: the user can list it under allowLargeFiles.`,
    "Checks that fail now": failures(failedChecks(checks)),
    "Review findings to fix": bullets(openFindings(state, judged?.review).map(describeFinding)),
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
      howToRestore(state),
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

function failures(checks: CheckResult[]): string {
  return checks
    .map(({ command, exitCode, status, excerpt }) => {
      const how =
        status === "silent"
          ? "hung without output and was ended"
          : exitCode
            ? `exited ${exitCode}`
            : "failed";
      return `\`${command}\` ${how}${excerpt ? `:\n${fenced(excerpt)}` : "."}`;
    })
    .join("\n\n");
}

function howToRestore({ base }: Run): string {
  return `Restore a file with \`git show ${base.commit.slice(0, 12)}:PATH > PATH\`, or delete it if it is new.`;
}
