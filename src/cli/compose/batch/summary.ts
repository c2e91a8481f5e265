import { sumUsd } from "../../../claude/prices.js";
import { OUTCOMES, succeeded } from "../../../evidence/outcome.js";
import { asLines, clip, firstLine, formatUsd, plural } from "../../../text/text.js";
import type { Batch } from "../../../workflows/batch/open.js";
import { type TaskReceipt, worstOutcome } from "../../../workflows/batch/receipt.js";
import { printable, style } from "../../style.js";
import { table } from "../../table.js";
import { OUTCOME_COLUMN, paintOutcome } from "../outcome.js";

export type Summarised = Pick<
  TaskReceipt,
  "name" | "outcome" | "code" | "reason" | "branch" | "costUsd" | "rounds" | "hint" | "next"
> & { pullRequest: { url: string } | null };

/** A row for each task, what each unfinished one needs, and the totals. */
export function renderReceipts(receipts: Summarised[]): string {
  if (receipts.length === 0) return "There is no task to do.";
  const outcome = worstOutcome(receipts);
  const rows = table(receipts, [
    { title: "task", text: ({ name }) => name, shrink: true },
    OUTCOME_COLUMN,
    { title: "rounds", text: ({ rounds }) => String(rounds), align: "right" },
    { title: "cost", text: ({ costUsd }) => formatUsd(costUsd), align: "right" },
    { title: "result", text: resultOf, shrink: true },
  ]);
  const advice = receipts
    .filter((receipt) => receipt.outcome === "failed" || receipt.outcome === "blocked")
    .flatMap(({ name, reason, hint, next }) =>
      hint || next ? printable(asLines([`${name}: ${clip(reason, 600)}`, hint, next])) : [],
    )
    // The bar keeps a model's text from starting a line, where a CI system would take `::` as a command.
    .map((text) => text.replaceAll("\n", "\n  │ "));
  // An account problem or extra usage pauses every task, so it is printed once and not for each.
  const pause = receipts.find(
    ({ outcome, code }) => outcome === "paused" && (code === "account" || code === "extra-usage"),
  );
  if (pause) advice.push(printable(asLines([pause.reason, pause.hint])));
  const verdict = `${paintOutcome(style.bold(outcome.toUpperCase()), outcome)}  ${totalsOf(receipts)}`;
  return [rows, ...advice, verdict].join("\n\n");
}

function resultOf({ outcome, pullRequest, branch, reason }: Summarised): string {
  return succeeded(outcome) ? (pullRequest?.url ?? branch ?? "") : clip(firstLine(reason), 200);
}

export function totalsOf(receipts: Summarised[]): string {
  const counts = [...OUTCOMES, "running"].flatMap((outcome) => {
    const { length } = receipts.filter((receipt) => receipt.outcome === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  return `${plural(receipts.length, "task")}: ${counts.join(", ") || "none"} · ${formatUsd(costOfAll(receipts))}`;
}

export function costOfAll(receipts: Summarised[]): number {
  return sumUsd(receipts.map(({ costUsd }) => costUsd));
}

export function nextStep({ wholeUsd }: Batch, receipts: TaskReceipt[]): string {
  const open = receipts.filter(({ outcome }) => !succeeded(outcome));
  const again = (flags: string) =>
    `the same command${flags && ` with ${flags}`}; it does only what is unfinished`;
  const overBudget = open.filter(
    ({ code, batchLimit }) => code === "cost-limit" || (code === "time-limit" && !batchLimit),
  );
  const next = overBudget.some(({ batchLimit }) => batchLimit)
    ? again(`--max-cost ${Math.ceil(wholeUsd * 2)}`)
    : open.some(({ code }) => code === "usage-limit")
      ? again("--wait")
      : open.some(({ code }) => code === "extra-usage")
        ? again("--wait, or to pay for extra usage with --allow-extra-usage")
        : (overBudget[0]?.next ?? (open.length > 0 ? again("") : receipts.find((each) => each.next)?.next));
  return next ? `\nNext: ${style.bold(printable(next))}` : "";
}
