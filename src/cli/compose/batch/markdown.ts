import { succeeded } from "../../../evidence/outcome.js";
import { code } from "../../../text/markdown.js";
import { clip, formatUsd, oneLine } from "../../../text/text.js";
import type { JoinedReceipt } from "../../../workflows/batch/join.js";
import { worstOutcome } from "../../../workflows/batch/receipt.js";
import { totalsOf } from "./summary.js";

/** A report for a job's summary page, with the unfinished tasks first. */
export function markdownReport(receipts: JoinedReceipt[]): string {
  const rows = receipts
    .toSorted((a, b) => Number(succeeded(a.outcome)) - Number(succeeded(b.outcome)))
    .map((receipt) => {
      const { name, outcome, rounds, costUsd } = receipt;
      return `| ${[literal(name, 100), outcome, rounds, formatUsd(costUsd), resultOf(receipt)].join(" | ")} |`;
    });
  return [
    `## cst: ${worstOutcome(receipts)}\n\n${totalsOf(receipts)}\n`,
    "| Task | Outcome | Rounds | Cost | Result |\n| --- | --- | --: | --: | --- |",
    ...rows,
    "",
  ].join("\n");
}

function resultOf({ outcome, reason, pullRequest, branch, commit }: JoinedReceipt): string {
  const url = pullRequest?.url;
  const place =
    url && /^https?:\/\/[\w.:/%~-]+$/.test(url) ? `<${url}>` : commit && branch && literal(branch, 100);
  return [!succeeded(outcome) && literal(reason, 300), place].filter(Boolean).join(" ");
}

/** Tickets and models wrote this text. As code it cannot become a link, an image or a mention. */
function literal(text: string, limit: number): string {
  return code(clip(oneLine(text), limit)).replace(/\\*\|/g, "\\|");
}
