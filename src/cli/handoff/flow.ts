import { refuseOldClaude } from "../../claude/program.js";
import { allows } from "../../core/handoff-status.js";
import { readHandoff } from "../../handoff/read.js";
import { openRepository } from "../../platform/repository.js";
import { usageError } from "../../text/errors.js";
import { setupHandoff } from "../../workflows/handoff/setup.js";
import { runOptions } from "../compose/run-flags.js";
import { readTask } from "../compose/task.js";
import type { Context } from "../context.js";
import type { DiagnosisFlags } from "./diagnose.js";
import { watchDiagnosis } from "./diagnose.js";
import { archivedLine } from "./render.js";

export async function run(context: Context, words: string[], flags: DiagnosisFlags) {
  const repository = await openRepository(context.cwd);
  const example = 'cst handoff flow "Let users export their orders as CSV"';
  const { status, sections } = readHandoff(repository.root);
  const given = words.length > 0 || flags.taskFile !== undefined;
  if (!given && status === "no-handoff")
    throw usageError("The task is missing.", `Say what to do: ${example}`);
  if (words.length <= 2 && words.every((word) => /^[!-~]+$/.test(word)) && words.length > 0)
    throw usageError(
      `"${words.join(" ")}" is too short to be a task.`,
      `A task is a few words in quotes: ${example}`,
    );
  const task = given ? await readTask(words, flags.taskFile) : undefined;

  // The same task again goes on with its handoff.
  if (task && !(task === sections.bug && allows(status, "suggest"))) {
    // A wrong flag or config must throw here, before the user's present handoff is replaced.
    runOptions(flags);
    await refuseOldClaude(repository.root);
    const { archived } = await setupHandoff(repository, { cwd: context.cwd, bug: task });
    const line = archivedLine("the earlier handoff", archived);
    if (line) context.note(line);
  }
  await watchDiagnosis(context, repository, "flow", flags);
}
