import type { Command } from "commander";
import { appendLog, type Failure } from "../platform/log.js";

/** Prompts, status lines and editors run these all day, which would flood the log. A dry run writes nothing. */
const UNREMARKABLE = /^(completion|explore statusline|handoff (context|status.* --prompt))| --dry-run/;

/** A line of a stack: its function, and its file's name with the line number. */
const FRAME = /^ {4}at (?:async )?(?:([\w.<>#$ ]+) \()?.*?([\w.-]+:\d+):\d+\)?$/;

let recording = false;

/** Logs this command when the process ends. */
export function recordCall(program: Command): void {
  if (recording) return;
  recording = true;
  process.on("uncaughtExceptionMonitor", (error) =>
    recordFailure(program, { code: "crash", frames: framesOf(error) }),
  );
  process.on("exit", (exitCode) => {
    const { command, flags } = describeCall(program);
    if (exitCode === 0 && UNREMARKABLE.test([command, ...flags].join(" "))) return;
    const ms = Math.round(process.uptime() * 1000);
    appendLog("interactions", program.version() ?? "", { command, flags, exitCode, ms });
  });
}

export function recordFailure(program: Command, failure: Omit<Failure, "command">): void {
  recordCall(program);
  appendLog("errors", program.version() ?? "", { command: describeCall(program).command, ...failure });
}

/** The top of an error's stack, with functions and file names but no folders. */
export function framesOf(error: unknown): string[] {
  if (!(error instanceof Error) || !error.stack) return [];
  // The message is cut out first, as it may quote another program's stack frames.
  const own = error.stack.replace(error.message, "").split("\n");
  return own.flatMap((line) => FRAME.exec(line)?.slice(1).join(" ").trim() ?? []).slice(0, 6);
}

/** The names of the command and its flags. Nothing else that the user typed is logged. */
function describeCall(program: Command) {
  const path: string[] = [];
  const flags = new Set<string>();
  let command = program;
  for (const word of process.argv.slice(2)) {
    if (word === "--") break;
    const child = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    const flag = word.split("=", 1)[0];
    const option = command.options.find(({ long, short }) => flag === long || flag === short);
    if (option?.long) flags.add(option.long);
    if (child) path.push(child.name());
    command = child ?? command;
  }
  return { command: path.join(" "), flags: [...flags] };
}
