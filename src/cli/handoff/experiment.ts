import { openRepository } from "../../platform/repository.js";
import { usageError } from "../../text/errors.js";
import { runExperiment } from "../../workflows/handoff/experiment.js";
import type { Context } from "../context.js";
import { watchInterrupts } from "../interrupts.js";

export async function run(context: Context, name: string, [program = "", ...args]: string[]) {
  if (!name.trim() || !program.trim())
    throw usageError(
      "The name or the command is empty.",
      "For example: cst handoff experiment cart -- npm test",
    );
  const { root } = await openRepository(context.cwd);
  const interrupts = watchInterrupts();
  const echo = { stdout: context.json ? process.stderr : process.stdout, stderr: process.stderr };
  const request = { root, name, echo, cwd: context.cwd, signal: interrupts.signal };
  const result = await runExperiment({ ...request, words: [program, ...args] }).finally(interrupts.release);
  process.exitCode = interrupts.exitCode() ?? result.exitCode;
  context.note(`Exit ${result.exitCode}. The output is kept in ${result.log}`);
  context.result(result, () => "");
}
