import { type Command, CommanderError } from "commander";
import { Halt } from "../runs/halt.js";
import { CstError, hasCode, messageOf, usageError } from "../text/errors.js";
import { errorStyle, jsonText, printable } from "./style.js";

/** Prints a failure as its cause and the next step, logs it, and gives the exit code. */
export async function reportError(program: Command, thrown: unknown, json: boolean): Promise<number> {
  const { code, message, hint, exitCode } = explain(thrown);
  if (json) process.stdout.write(`${jsonText({ error: { code, message, hint } })}\n`);
  // Commander has already printed its own errors.
  if (!(thrown instanceof CommanderError)) {
    process.stderr.write(`${errorStyle.red("error:")} ${printable(message)}\n${printable(hint)}\n`);
    if (process.env.CST_DEBUG && thrown instanceof Error) process.stderr.write(`${thrown.stack}\n`);
  }
  const { framesOf, recordFailure } = await import("./log-call.js");
  // Only a bug's message is logged. An expected error's may hold the user's words, and its code says enough.
  const details = code === "internal" && { message: await redacted(message), frames: framesOf(thrown) };
  recordFailure(program, { code, ...details });
  // Whoever caught the signal has set its exit code.
  return thrown instanceof Halt ? Number(process.exitCode ?? exitCode) : exitCode;
}

/** Undefined where the private terms cannot be read, and so cannot be taken out. */
function redacted(message: string): Promise<string | undefined> {
  return import("../workflows/doctor/redact.js")
    .then(({ redactMessage }) => redactMessage(message, process.cwd(), process.argv.slice(2)))
    .catch(() => undefined);
}

function explain(error: unknown): CstError {
  if (error instanceof CstError) return error;
  if (error instanceof Halt)
    return new CstError(error.ending.code, error.message, "Nothing was spent; run the command again.", 1);
  if (error instanceof CommanderError) {
    const message =
      error.code === "commander.help" ? "A command is missing." : error.message.replace(/^error: /, "");
    return usageError(message, "Add --help to see the usage.");
  }
  const message = messageOf(error);
  if (hasCode(error, "ENOSPC", "EDQUOT"))
    return new CstError("disk-full", message, "Free some disk space, then try again.", 1);

  if (hasCode(error, "EACCES", "EPERM", "EROFS"))
    return new CstError("not-permitted", message, "Check the owner and permissions of that path.", 1);
  const hint =
    "This is a bug in cst. Set CST_DEBUG=1 to see where it happened; cst doctor --report sums it up for a bug report.";
  return new CstError("internal", message, hint, 1);
}
