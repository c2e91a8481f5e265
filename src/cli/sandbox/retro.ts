import { succeeded } from "../../evidence/outcome.js";
import { receiptOf } from "../../runs/receipt.js";
import { asLines, formatUsd } from "../../text/text.js";
import { startRun } from "../../workflows/runs.js";
import { appendToGuidance, keepLessons, retroRequest } from "../../workflows/sandbox-runs/retro.js";
import { watchRun } from "../compose/attend.js";
import { renderReceipt } from "../compose/receipt.js";
import { type RunFlags, runOptions } from "../compose/run-flags.js";
import type { Context } from "../context.js";
import { askYesNo } from "../prompts.js";
import { printable, style } from "../style.js";
import { openSandbox } from "./open.js";

export async function run(context: Context, name: string | undefined, flags: RunFlags) {
  const { repository, sandbox } = await openSandbox(context, name);
  const request = retroRequest(repository, sandbox);
  if (!request) {
    const nothing = { outcome: "done", lessons: [], document: null, writtenSkills: [], costUsd: 0 };
    return context.result(
      nothing,
      () => `No check failed and no review found anything in ${sandbox.name}, so there is nothing to learn.`,
    );
  }
  const retro = await watchRun(context, (frontend) =>
    startRun(repository, { ...request, ...runOptions(flags) }, frontend),
  );
  const receipt = receiptOf(repository, retro);
  if (!succeeded(receipt.outcome))
    return context.result({ ...receipt, next: `cst sandbox retro ${sandbox.name}` }, renderReceipt);
  const kept = await keepLessons(repository, sandbox, retro);
  const { lessons, document, writtenSkills } = kept;
  context.result({ ...receipt, ...kept }, () =>
    asLines([
      ...lessons.map(({ title, body }) => `${style.bold(printable(title))}\n${printable(body)}\n`),
      document ? `Written to ${document}` : "The work taught nothing that would come up again.",
      ...writtenSkills.map((path) => `Skill: ${path}`),
      document && writtenSkills.length === 0 && "No skill was written, as this work is not verified.",
      `Cost: ${formatUsd(receipt.costUsd)}`,
    ]),
  );
  const message = "Also append these to CLAUDE.md, which every conversation loads?";
  if (context.interactive && writtenSkills.length > 0 && (await askYesNo({ message, initialValue: false })))
    appendToGuidance(repository, lessons);
}
