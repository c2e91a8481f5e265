import { firstOfEachGate, type Row } from "../evidence/gate.js";
import { clip } from "../text/text.js";
import { printable, style } from "./style.js";

const MOST_OF_A_GATE = 20;

/** A line for each row, with its advice below it. */
export function rowLines(rows: readonly Row[], mostOfAGate = MOST_OF_A_GATE): string[] {
  const shown = firstOfEachGate(rows, mostOfAGate);
  return [
    ...shown.flatMap((row) => [rowLine(row), ...(row.advice ? [style.dim(`  ${row.advice}`)] : [])]),
    ...(shown.length < rows.length
      ? [`  and ${rows.length - shown.length} more; --json lists them all`]
      : []),
  ];
}

/** What each failed command printed, to go above the outcome. */
export function outputLines(rows: readonly Row[]): string[] {
  return rows.flatMap(({ text, output, log }) =>
    output === undefined
      ? []
      : [style.bold(inLine(text)), printable(output), ...(log ? [style.dim(`Output: ${log}`)] : []), ""],
  );
}

function rowLine({ level, tag, text, detail, byModel }: Row): string {
  const mark = level === "pass" ? style.green("✓") : level === "fail" ? style.red("✗") : style.yellow("!");
  const more = detail && style.dim(tag ? `: ${inLine(detail)}` : ` (${inLine(detail)})`);
  return `${mark} ${tag ? `${style.yellow(tag)} ` : ""}${inLine(byModel ? clip(text, 300) : text)}${more ?? ""}`;
}

export function inLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, " ");
}
