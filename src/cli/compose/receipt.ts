import prettyMs from "pretty-ms";
import type { Row } from "../../evidence/gate.js";
import type { Receipt } from "../../runs/receipt.js";
import { asLines, clip, dotted, formatUsd, plural, someOf } from "../../text/text.js";
import { rowLines } from "../evidence.js";
import { describeReplacements } from "../privacy/replacements.js";
import { labelled, printable, style } from "../style.js";
import { paintOutcome } from "./outcome.js";

const EXCERPT_LINES = 8;

/** The verdict, the evidence, then the one command to run next. */
export function renderReceipt(receipt: Receipt): string {
  const { outcome, change, commit, rows, inPlace, pullRequest, replacements, hookFiles } = receipt;
  const size = change ? `, ${plural(change.files, "file")} +${change.insertions} −${change.deletions}` : "";
  const models = [...new Set(Object.values(receipt.models))].join(", ");
  const rounds = receipt.rounds > 0 && plural(receipt.rounds, "round");
  const cost = [formatUsd(receipt.costUsd), rounds, prettyMs(receipt.durationMs), models];
  const failure = rows.find(({ output }) => output !== undefined);
  // What a model said stands apart from what cst saw.
  const said = rows.filter(({ byModel }) => byModel);
  const facts = {
    Task: printable(clip(receipt.task, 100)),
    Ticket: printable(receipt.ticket ?? ""),
    Branch:
      !inPlace && `${receipt.branch}${commit ? ` at ${commit.slice(0, 7)}${size}` : ", no commits yet"}`,
    PR:
      pullRequest &&
      `${printable(pullRequest.url)}${pullRequest.commit === commit ? "" : style.dim(" (without the latest commit)")}`,
    Evidence: rowLines(rows.filter(({ byModel }) => !byModel)).join("\n"),
    Output: failure && outputExcerpt(failure),
    Summary: commit ? "" : printable(clip(receipt.outcome === "done" ? (receipt.summary ?? "") : "", 2000)),

    [said[0]?.title ?? ""]: rowLines(said, said.length).join("\n"),
    ...Object.fromEntries(receipt.remarks.map(({ title, lines }) => [title, asLines(lines.map(remarkLine))])),
    "Set aside":
      hookFiles && printable(`what your hooks wrote to ${someOf(hookFiles.files)}\n${hookFiles.keptIn}`),

    Documents: receipt.documents.join("\n"),
    Skills: printable(receipt.skills.join(", ")),
    Privacy: replacements.names + replacements.secrets > 0 && describeReplacements(replacements),
    Cost: dotted(cost),
    Estimate: estimateNote(receipt),
    "Paid by": receipt.extraUsage ? (receipt.payer ?? "") : "",
    [inPlace ? "Checkout" : "Sandbox"]:
      `${receipt.worktree}${receipt.confinement ? style.dim(` (${receipt.confinement === "os" ? "OS sandbox" : "rules only, no OS sandbox"})`) : ""}`,
    Caveat: printable(receipt.confinementNotes.join("\n")),
  };
  return [
    `${paintOutcome(style.bold(outcome.toUpperCase()), outcome)}  ${printable(receipt.reason)}`,
    // The values were made printable before they were coloured.
    ...labelled(facts, { clean: (value) => value }),
    "",
    ...(receipt.hint ? [printable(receipt.hint)] : []),
    `Next: ${style.bold(printable(receipt.next))}`,
  ].join("\n");
}

function outputExcerpt({ output = "", log = "" }: Row): string {
  return asLines([printable(output.split("\n").slice(0, EXCERPT_LINES).join("\n")), style.dim(log)]);
}

function estimateNote({ unpricedModels, costEstimated }: Receipt): string {
  return asLines([
    unpricedModels.length > 0 &&
      `${printable(unpricedModels.join(", "))} has no known price, so the cost is at a stand-in; see "prices" in the config`,
    costEstimated && "the output of a reply that was cut off is estimated",
  ]);
}

function remarkLine(text: string): string {
  return printable(clip(text, 600));
}
