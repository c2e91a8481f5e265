import { describeRow, standsAgainst } from "../../evidence/gate.js";
import { succeeded } from "../../evidence/outcome.js";
import { rowsOf } from "../../evidence/verdict.js";
import { acceptancesOf, evidenceOf } from "../../runs/evidence.js";
import { asPlain, type Ending, type Run } from "../../runs/schema.js";
import { bullets, code, fenced } from "../../text/markdown.js";
import { clip, someLines } from "../../text/text.js";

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
  const round = state.rounds.findLast(({ verification, largeFiles }) => verification ?? largeFiles);
  const evidence = { ...(round && evidenceOf(round)), leftOut: asPlain(state.leftOut) };
  const rows = rowsOf(evidence, "run", acceptancesOf(state)).filter(standsAgainst);
  const unresolved = [
    `Run ${state.id} ended ${ending.outcome}: ${clip(ending.reason, 2000)}`,
    ...rows.map(({ text, output }) => output && `${code(text)} fails:\n\n${fenced(clip(output, 2000))}`),
    someBullets(rows.filter(({ output }) => !output).map((row) => describeRow(row, code))),
    !succeeded(ending.outcome) && `Its work is on the branch ${state.sandbox.branch}.`,
  ];
  const question = ending.code === "question" ? (state.rounds.at(-1)?.report?.summary ?? ending.reason) : "";
  return { unresolved: unresolved.filter(Boolean).join("\n\n"), question: clip(question, 4000) };
}

function someBullets(items: string[]): string {
  return bullets(someLines(items, MOST_LINES).map((item) => clip(item, 1000)));
}
