import { spawn } from "node:child_process";
import { connect, type Socket } from "node:net";
import { constants } from "node:os";
import { Readable, type Writable } from "node:stream";

// Passes text through the redactor in cst's own process, which alone knows the secrets. The text is a PostToolUse
// hook's input ("result"), a command's output and then bin/redacted-shell's mark ("shell"), or what a hook or an
// MCP server of the user's prints ("program"), which is started here.
const [kind = "", address = "", program = "", ...args] = process.argv.slice(2);
const MARK = "\0cst-exit ";
const MARK_LENGTH = MARK.length + 3;
/** How long to wait for a program's last output, where a process that it left behind holds the pipe open. */
const LAST_OUTPUT_MS = 200;

if (kind === "program") relayProgram();
else {
  const input = kind === "shell" ? Readable.from(untilMark()) : process.stdin;
  relay(kind, input, process.stdout).on("error", () => process.exit(1));
}

function relay(as: string, from: Readable, to: Writable): Socket {
  const redactor = connect(address).on("error", (error) => {
    process.stderr.write(`The output is withheld, as cst's redactor cannot be reached: ${error.message}\n`);
    // The program still runs to its end.
    from.unpipe(redactor).resume();
  });
  redactor.write(`${as}\n`);
  from.pipe(redactor).pipe(to, { end: false });
  return redactor;
}

function relayProgram(): void {
  const { CST_NODE_OPTIONS, ...env } = process.env;
  const child = spawn(program, args, {
    env: { ...env, NODE_OPTIONS: CST_NODE_OPTIONS || undefined },
    stdio: ["inherit", "pipe", "pipe"],
  });
  const streams = [
    { from: child.stdout, redactor: relay("program", child.stdout, process.stdout) },
    { from: child.stderr, redactor: relay("shell", child.stderr, process.stderr) },
  ];
  const letGo = () => {
    for (const { from, redactor } of streams) {
      // A full pipe is waiting for the redactor, and its text must not be dropped.
      if (from.isPaused() && !from.destroyed) return void setTimeout(letGo, LAST_OUTPUT_MS).unref();
      from.destroy();
      redactor.end();
    }
  };
  // Claude Code signals this process to end a hook that takes too long, or a server.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => {
    process.stderr.write(`${error.message}\n`);
    process.exit(127);
  });
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
    setTimeout(letGo, LAST_OUTPUT_MS).unref();
  });
}

async function* untilMark(): AsyncGenerator<Buffer> {
  // Without a mark, the command's shell was killed.
  process.exitCode = 1;
  let held = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    const bytes = Buffer.concat([held, chunk]);
    const at = bytes.indexOf(MARK);
    if (at !== -1 && at + MARK_LENGTH <= bytes.length) {
      process.exitCode = Number(bytes.toString("latin1", at + MARK.length, at + MARK_LENGTH));
      yield bytes.subarray(0, at);
      return;
    }
    // A read may end in the middle of the mark.
    const start = bytes.indexOf(0, Math.max(0, bytes.length - MARK_LENGTH));
    held = bytes.subarray(start === -1 ? bytes.length : start);
    yield bytes.subarray(0, bytes.length - held.length);
  }
}
