import { EXIT_CODES } from "../../evidence/outcome.js";
import { asLines } from "../../text/text.js";
import type { CheckoutVerdict } from "../../verify/verify-checkout.js";
import { verifyWithHandoff } from "../../workflows/handoff/verify.js";
import { paintOutcome } from "../compose/outcome.js";
import type { Context } from "../context.js";
import { inLine, outputLines, rowLines } from "../evidence.js";
import { interruptible } from "../interrupts.js";
import { printable, style } from "../style.js";

interface Options {
  base?: string;
  check?: string[];
  allowTestChanges?: string[];
}

export async function run(context: Context, { base, check, allowTestChanges }: Options) {
  await interruptible(context, "nothing was verified", async (signal) => {
    const verdict = await verifyWithHandoff({
      cwd: context.cwd,
      base,
      checks: check,
      allowTestChanges,
      signal,
      onProgress: (text) => context.note(`Running ${text}`),
    });
    process.exitCode = EXIT_CODES[verdict.outcome];
    const { handoff } = verdict;
    const next = handoff && `The handoff is at ${handoff.status}. Next: ${handoff.next}`;
    context.result(verdict, () => asLines([renderVerdict(verdict), next]));
  });
}

function renderVerdict({ outcome, reason, hint, base, baseName, rows }: CheckoutVerdict): string {
  const against = style.dim(`(against ${inLine(baseName)}, ${base.slice(0, 7)})`);
  return [
    ...outputLines(rows),
    `${paintOutcome(style.bold(outcome), outcome)}: ${inLine(reason)} ${against}`,
    ...rowLines(rows).map((line) => `  ${line}`),
    ...(hint ? ["", printable(hint)] : []),
  ].join("\n");
}
