import { describeFinding } from "../../../evidence/answers.js";
import { failedChecks } from "../../../evidence/gates/checks.js";
import { describeTestChange } from "../../../evidence/gates/test-changes.js";
import { succeeded } from "../../../evidence/outcome.js";
import { openFindings, unacceptedChanges } from "../../../runs/evidence.js";
import type { Ending, Run } from "../../../runs/schema.js";
import { bullets, fenced } from "../../../text/markdown.js";
import { clip, someLines } from "../../../text/text.js";

const MOST_LINES = 100;

export function fileList(files: readonly string[]): string {
  return someBullets(files.map((file) => `\`${file}\``));
}

/** One bullet for each round in which the developer reported, that `recorded` does not have yet. */
export function attempts({ id, rounds }: Run, recorded = ""): string {
  return bullets(
    rounds.flatMap(({ number, report, result = "unfinished" }) => {
      const label = `Round ${number} of ${id} (`;
      return report && !recorded.includes(label) ? `${label}${result}): ${clip(report.summary, 1500)}` : [];
    }),
  );
}

/** What stands between a run and its goal, for two sections of Debug Progress. */
export function obstacles(state: Run, ending: Ending): { unresolved: string; question: string } {
  if (ending.outcome === "verified") return { unresolved: "", question: "" };
  const round = state.rounds.findLast(({ verification }) => verification);
  const { checks = [], protectedPaths = [] } = round?.verification ?? {};
  const unresolved = [
    `Run ${state.id} ended ${ending.outcome}: ${clip(ending.reason, 2000)}`,
    ...failedChecks(checks).map(
      ({ command, excerpt }) => `\`${command}\` fails:\n\n${fenced(clip(excerpt, 2000))}`,
    ),
    someBullets([
      ...protectedPaths.map((path) => `\`${path}\` was changed, but is protected or out of scope`),
      ...(round ? unacceptedChanges(state, round).map(describeTestChange) : []),
      ...openFindings(state, round?.review).map(describeFinding),
    ]),
    !succeeded(ending.outcome) && `Its work is on the branch ${state.sandbox.branch}.`,
  ];
  const question = ending.code === "question" ? (state.rounds.at(-1)?.report?.summary ?? ending.reason) : "";
  return { unresolved: unresolved.filter(Boolean).join("\n\n"), question: clip(question, 4000) };
}

function someBullets(items: string[]): string {
  return bullets(someLines(items, MOST_LINES).map((item) => clip(item, 1000)));
}
