import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { leaseStdio } from "./lease.js";

/** A program to run on the user's terminal. */
export interface TerminalSession {
  title: string;
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

// A watcher that ends the program if cst dies, as in process.ts. The program has to stay in the terminal's process
// group, so the watcher signals it alone. cst writes a line to descriptor 3 once the program has exited by itself.
const LIFELINE = `(trap '' INT TERM HUP; read _ <&3 || kill -TERM $$) >/dev/null 2>&1 &
exec "$@" 3<&- 4<&-`;

const MODES_OFF = [
  // Mouse reports, in each encoding; focus reports; bracketed paste; reports of the colour scheme; held output.
  ...[1000, 1002, 1003, 1006, 1015, 1004, 2004, 2031, 2026].map((mode) => `\x1b[?${mode}l`),
  // The two extended keyboard protocols.
  "\x1b[<u\x1b[>4m",
  // The alternate screen. The cursor's place is saved first, for a program that had already left it.
  "\x1b7\x1b[?1049l",
  // Plain colours, and a cursor that shows.
  "\x1b[0m\x1b[?25h",
].join("");

/** Gives a way to put the terminal back as it is, for after a full-screen program that was killed. */
export function rememberTerminal(): () => void {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return () => {};
  const stty = (argument: string) =>
    spawnSync("stty", [argument], { stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).stdout?.trim();
  const settings = stty("-g");
  return () => {
    process.stderr.write(MODES_OFF);
    if (settings) stty(settings);
  };
}

/** Runs a program that takes over the terminal, and ends it if cst dies. Gives its exit code. */
export async function runOnTerminal(
  { argv, cwd, env }: TerminalSession,
  signal: AbortSignal,
): Promise<number | undefined> {
  if (signal.aborted) return undefined;
  const restore = rememberTerminal();
  const child = spawn("/bin/sh", ["-c", LIFELINE, "sh", ...argv], {
    cwd,
    env,
    stdio: ["inherit", "inherit", "inherit", "pipe", leaseStdio()],
  });
  const stop = () => child.kill();
  signal.addEventListener("abort", stop);
  await once(child, "exit");
  signal.removeEventListener("abort", stop);
  if (child.exitCode !== 0) restore();
  (child.stdio[3] as Writable).on("error", () => {}).end("\n");
  return child.exitCode ?? undefined;
}
