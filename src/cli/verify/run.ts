import { EXIT_CODES } from "../../evidence/outcome.js";
import { verifyWithHandoff } from "../../workflows/handoff/verify.js";
import type { Context } from "../context.js";
import { interruptible } from "../interrupts.js";
import { renderVerdict } from "./render.js";

interface Options {
  base?: string;
  check?: string[];
  allowTestChanges?: string[];
}

export async function run(context: Context, { base, check, allowTestChanges }: Options): Promise<void> {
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
    context.result(verdict, () =>
      [renderVerdict(verdict), handoff && `The handoff is at ${handoff.status}. Next: ${handoff.next}`]
        .filter(Boolean)
        .join("\n"),
    );
  });
}
