import { EXIT_CODES } from "../../../evidence/outcome.js";
import { writeAtomic } from "../../../platform/files.js";
import { joinReceipts } from "../../../workflows/batch/join.js";
import { worstOutcome } from "../../../workflows/batch/receipt.js";
import type { Context } from "../../context.js";
import { tellGitHub } from "./github.js";
import { markdownReport } from "./markdown.js";
import { renderReceipts } from "./summary.js";

export function run(
  context: Context,
  paths: string[],
  { out, github, partial = false }: { out?: string; github?: boolean; partial?: boolean },
) {
  const receipts = joinReceipts(paths, partial);
  if (out) writeAtomic(out, markdownReport(receipts));
  if (github) tellGitHub(receipts);
  process.exitCode = EXIT_CODES[worstOutcome(receipts)];
  context.result(receipts, renderReceipts);
}
