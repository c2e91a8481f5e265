import { execa } from "execa";
import { toolchainEnv, toolchainsOf } from "../../ecosystems/toolchains.js";
import { withoutGitLocation } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { exitCodeAfter, onStopSignals } from "../../platform/signals.js";
import { rememberTerminal } from "../../platform/terminal.js";
import type { Sandbox } from "../../sandbox/record.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import { hasCode } from "../../text/errors.js";
import { useSandbox } from "./locks.js";

export interface Executed {
  /** As a shell would give it: 126 or 127 when the program cannot start, 128 and up after a signal. */
  exitCode: number;
  stdout?: string;
  stderr?: string;
  /** Why the program could not start. */
  problem?: string;
}

/** Runs the user's own command in a sandbox, unconfined, on cst's terminal unless `capture` is set. */
export function execIn(
  repository: Repository,
  sandbox: Sandbox,
  program: string,
  args: string[],
  capture: boolean,
) {
  return useSandbox(repository, sandbox.name, async (): Promise<Executed> => {
    const cwd = usableWorktree(sandbox);
    const output = capture ? "pipe" : "inherit";
    const restoreTerminal = rememberTerminal();
    const child = execa(program, args, {
      cwd,
      env: { ...withoutGitLocation(process.env), ...toolchainEnv(cwd, toolchainsOf(cwd)), PWD: cwd },
      extendEnv: false,
      stdio: ["inherit", output, output],
      stripFinalNewline: false,
      reject: false,
      forceKillAfterDelay: false,
    });
    const release = onStopSignals((signal) => {
      // A terminal sends Ctrl-C to the program itself, and a second one often means "at once".
      if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
    });
    const result = await child.finally(release);
    const { stdout, stderr, signal } = result;
    if (signal) restoreTerminal();
    const exitCode = signal ? exitCodeAfter(signal) : result.exitCode;
    if (exitCode !== undefined) return { exitCode, stdout, stderr };
    return hasCode(result, "ENOENT")
      ? { exitCode: 127, problem: `${program}: no such program. For shell syntax, use: sh -c '<command>'` }
      : { exitCode: 126, problem: `${program} cannot be run: ${result.originalMessage}` };
  });
}
