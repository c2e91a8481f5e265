import prettyMs from "pretty-ms";
import type { RoundChoice, RoundChoices, StepChoice } from "../../engine/frontend.js";
import { costOf, type Run } from "../../runs/schema.js";
import { parseRanges } from "../../text/ranges.js";
import { formatUsd } from "../../text/text.js";
import { errorStyle, printable } from "../style.js";

/** Shows `text` and reads a line; with `countdown`, silence is an empty one. */
export type AskLine = (text: string, countdown: boolean) => Promise<string | undefined>;

const STEP_CHOICES: StepChoice[] = ["next", "skip", "previous", "quit"];
const MARKS = { done: "✓", skipped: "-", running: "…", pending: " " };

export async function chooseStep(
  ask: AskLine,
  run: Run,
  index: number,
  countdown: boolean,
): Promise<StepChoice> {
  const title = errorStyle.bold(
    `Step ${index + 1}/${run.steps.length}: ${printable(run.steps[index]?.name ?? "")}`,
  );
  const menu = `${title}\n${keys({ Enter: "next", s: "skip", p: "previous", q: "quit", "?": "status" })}`;
  for (let answer = await ask(`\n${menu}`, countdown); ; ) {
    if (answer === undefined) return "quit";
    const typed = answer.toLowerCase();
    const choice = STEP_CHOICES.find((word) => word.startsWith(typed));
    if (choice) return choice;
    answer = await ask(typed === "?" || typed === "status" ? `${status(run, index)}\n${menu}` : menu, false);
  }
}

export async function chooseRound(
  ask: AskLine,
  { findings, testChanges }: RoundChoices,
): Promise<RoundChoice> {
  const menu = keys({
    Enter: "continue",
    s: "stop",
    ...(testChanges.length > 0 && { a: "accept the changed tests" }),
    ...(findings.length > 0 && {
      [findings.length > 1 ? `i 1-${findings.length}` : "i 1"]: "ignore findings",
    }),
  });
  for (let answer = await ask(menu, true); ; ) {
    const [, word = "", ranges = ""] = /^([a-z]*)(.*)/.exec(answer?.toLowerCase() ?? "stop") ?? [];
    const action = (["continue", "stop", "accept", "ignore"] as const).find((name) => name.startsWith(word));
    const numbers = parseRanges(ranges, findings.length);
    if (action === "ignore") {
      if (numbers) return { action, findings: findings.filter((_, index) => numbers.includes(index + 1)) };
    } else if (action && !ranges && (action !== "accept" || testChanges.length > 0)) return { action };
    answer = await ask(`That is not one of the choices.\n${menu}`, false);
  }
}

export function keys(choices: Record<string, string>): string {
  return Object.entries(choices)
    .map(([key, what]) => `${errorStyle.cyan(key)} ${what}`)
    .join(errorStyle.dim(" · "));
}

function status(run: Run, index: number): string {
  return [
    `${run.sandbox.branch} · ${prettyMs(run.workedMs)} · ${formatUsd(costOf(run.calls))} of ${formatUsd(run.limits.maxCost)}`,
    ...run.steps.map(
      ({ name, status }, at) => `${at === index ? "▸" : MARKS[status]} ${at + 1} ${printable(name)}`,
    ),
  ].join("\n");
}
