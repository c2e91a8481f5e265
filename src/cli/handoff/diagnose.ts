import { succeeded } from "../../evidence/outcome.js";
import { brief } from "../../handoff/brief.js";
import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { openRepository, type Repository } from "../../platform/repository.js";
import { receiptOf } from "../../runs/receipt.js";
import { costOf } from "../../runs/schema.js";
import { formatUsd } from "../../text/text.js";
import { adoptDiagnosis } from "../../workflows/handoff/in-place.js";
import { diagnose } from "../../workflows/handoff/runs.js";
import { saveHandoff } from "../../workflows/handoff/save.js";
import { watchRun } from "../compose/attend.js";
import { type RunFlags, runOptions } from "../compose/run-flags.js";
import type { Context } from "../context.js";
import { askOne, askText } from "../prompts.js";
import { renderHandoffProgress } from "./render.js";

export interface DiagnosisFlags extends RunFlags {
  message?: string;
  fresh?: boolean;
  yes?: boolean;
  record?: boolean;
  taskFile?: string;
}

export async function suggest(context: Context, flags: DiagnosisFlags) {
  const repository = await openRepository(context.cwd);
  if (!flags.record) return watchDiagnosis(context, repository, "suggest", flags);
  const recorded = await adoptDiagnosis(repository);
  context.result(flags.yes ? await saveHandoff(repository) : recorded, renderHandoffProgress);
}

/** Runs a diagnosis or a plan and shows it. At a terminal, the user approves it, has it changed or leaves it. */
export async function watchDiagnosis(
  context: Context,
  repository: Repository,
  composition: "suggest" | "flow",
  flags: DiagnosisFlags,
): Promise<void> {
  const request = { ...runOptions(flags), fresh: flags.fresh, message: flags.message?.trim() };
  for (let costUsd = 0; ; ) {
    const run = await watchRun(context, (frontend) => diagnose(repository, composition, request, frontend));
    costUsd += costOf(run.calls);
    const receipt = { ...receiptOf(repository, run), costUsd };
    const found = succeeded(receipt.outcome);
    const handoff = readHandoff(repository.root);
    const shown = found && `\n${brief(handoff, ["rootCause", "files", "mustNotTouch", "constraints"])}\n`;
    const asks = shown && context.interactive && !flags.yes;
    const decision = asks ? await decide(context, shown) : found && flags.yes;
    if (typeof decision === "string") {
      request.message = decision;
      continue;
    }
    if (decision) await saveHandoff(repository);
    const now = handoffProgress(readHandoff(repository.root));
    // A flow is over only when its plan is approved.
    const waits = found && !decision && composition === "flow";
    if (waits) process.exitCode = 4;
    const result = {
      ...receipt,
      ...(waits && { outcome: "blocked", code: "approval", reason: "The plan waits for your approval." }),
      ...now,
      next: found ? now.next : receipt.next,
      rootCause: handoff.sections.rootCause || null,
    };
    const cost = `Cost: ${formatUsd(costUsd)} (${Object.values(receipt.models).join(", ") || "no call"})`;
    const failure = !found && `${receipt.outcome}: ${receipt.reason}`;
    const text = renderHandoffProgress(result, !asks && shown, failure, receipt.hint, cost);
    return context.result(result, () => text);
  }
}

/** True approves, text asks for a change, false leaves it for later. */
async function decide(context: Context, shown: string): Promise<boolean | string> {
  context.note(shown);
  const choice = await askOne({
    message: "Is this right?",
    // The safe choice comes first, so that an Enter typed while the run worked approves nothing.
    options: [
      { value: "later", label: "Decide later", hint: "edit the handoff, then cst handoff save" },
      { value: "approve", label: "Approve" },
      { value: "refine", label: "Refine" },
    ],
  });
  if (choice !== "refine") return choice === "approve";
  return (await askText({ message: "What should change?" }))?.trim() || false;
}
