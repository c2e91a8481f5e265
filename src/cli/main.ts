import { type Command, CommanderError } from "commander";
import { buildProgram } from "./program.js";

// Progress that cannot be shown, on a closed terminal or a full disk, must not end a run.
process.stderr.on("error", () => {});
process.stdout.on("error", () => {}).once("error", reportLostOutput);

void (process.argv[2] === "__complete" ? complete() : run(buildProgram(process.argv[2])));

async function run(program: Command): Promise<void> {
  // Help and the version are not logged, and so never load the log.
  program.hook("preAction", async () => (await import("./log-call.js")).recordCall(program));
  if (process.platform === "win32")
    program.hook("preAction", async (_, command) => (await import("./windows.js")).refuseOnWindows(command));
  // A promise that never settles would let Node exit 0, as if the command had succeeded.
  const stalled = () => {
    throw new Error("cst stopped before the command had finished.");
  };
  process.once("beforeExit", stalled);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const { reportError } = await import("./report-error.js");
    process.exitCode = await reportError(program, error, process.argv.includes("--json"));
  } finally {
    process.off("beforeExit", stalled);
  }
}

async function complete(): Promise<void> {
  const { completionAnswer } = await import("./completion/complete.js");
  process.stdout.write(await completionAnswer(buildProgram, process.argv.slice(3)));
}

function reportLostOutput(error: NodeJS.ErrnoException): void {
  // A reader that leaves early, such as `head`, has had all that it wants.
  if (error.code === "EPIPE" || error.code === "EIO") return;
  process.stderr.write(
    `error: The result could not be written: ${error.message}\nFree some disk space, or send the output elsewhere.\n`,
  );
  process.once("exit", (code) => {
    process.exitCode = code || 1;
  });
}
