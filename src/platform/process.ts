import { once } from "node:events";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { hasCode } from "../text/errors.js";
import { leaseStdio } from "./lease.js";
import { LineSplitter } from "./lines.js";
import { OutputBuffer } from "./output-buffer.js";

export interface SuperviseOptions {
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  /** Without it, standard input is closed. */
  input?: string | Readable;
  signal?: AbortSignal;
  /** Ends the command after this long without output. */
  idleMs?: number;
  /** Receives each line of standard output. */
  onLine?: (line: string) => void;
  /** Leaves standard output out of `output`, for a command whose lines are data. */
  stderrOnly?: boolean;
}

export interface Supervised {
  /** Null when a signal ended the command. */
  exitCode: number | null;
  ended: "exit" | "idle" | "aborted";
  /** The start and the end of what it printed, 1 MB at most. */
  output: string;
  durationMs: number;
}

const OUTPUT_BYTES = 1024 * 1024;
const GRACE_MS = 3000;
const DRAIN_MS = 1000;

// Descriptor 3 is a pipe to cst, which closes however cst dies; the watcher then ends its own process
// group. It alone keeps descriptor 4, the lease, so a daemon that escapes the group cannot hold that.
const LIFELINE = `(trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) >/dev/null 2>&1 &
exec "$@" 3<&- 4<&-`;

/** Runs a command so that neither it nor its descendants outlive the call, or cst. */
export async function supervise(argv: readonly string[], options: SuperviseOptions): Promise<Supervised> {
  const { cwd, env, input, signal, idleMs, onLine } = options;
  if (signal?.aborted) return { exitCode: null, ended: "aborted", output: "", durationMs: 0 };
  const started = performance.now();
  const child = execa("/bin/sh", ["-c", LIFELINE, "sh", ...argv], {
    cwd,
    env,
    extendEnv: false,
    detached: true,
    buffer: false,
    reject: false,
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe", "pipe", leaseStdio()],
  });
  const { pid } = child;
  if (pid === undefined) throw new Error((await child).shortMessage);
  if (typeof input === "string") child.stdin?.end(input);
  else if (child.stdin) input?.pipe(child.stdin);

  let ended: Supervised["ended"] = "exit";
  let failure: unknown;
  let killer: NodeJS.Timeout | undefined;
  const stop = (why: Supervised["ended"]) => {
    if (killer || child.exitCode !== null || child.signalCode !== null) return;
    ended = why;
    signalGroup(pid, "SIGTERM");
    killer = setTimeout(() => signalGroup(pid, "SIGKILL"), GRACE_MS);
  };
  const abort = () => stop("aborted");
  signal?.addEventListener("abort", abort);
  const idle = idleMs === undefined ? undefined : setTimeout(() => stop("idle"), idleMs);

  const output = new OutputBuffer(OUTPUT_BYTES);
  const lines = new LineSplitter((line) => {
    try {
      onLine?.(line);
    } catch (error) {
      failure ??= error;
      abort();
    }
  });
  child.stdout.on("data", (chunk: Buffer) => {
    idle?.refresh();
    if (!options.stderrOnly) output.push(chunk);
    if (onLine) lines.push(chunk);
  });
  child.stderr.on("data", (chunk: Buffer) => {
    idle?.refresh();
    output.push(chunk);
  });

  await once(child, "exit");
  signal?.removeEventListener("abort", abort);
  clearTimeout(idle);
  clearTimeout(killer);
  signalGroup(pid, "SIGKILL");
  // A process that left the group may hold the pipes open for good.
  await Promise.race([
    Promise.allSettled([finished(child.stdout), finished(child.stderr)]),
    // If cst was busy all that time, the timer fires before the pipes are read: give them one more turn.
    sleep(DRAIN_MS, undefined, { ref: false }).then(() => setImmediate()),
  ]);
  for (const stream of child.stdio) stream?.destroy();
  lines.flush();
  if (failure) throw failure;
  return {
    exitCode: child.exitCode,
    ended,
    output: output.toString(),
    durationMs: Math.round(performance.now() - started),
  };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!hasCode(error, "ESRCH", "EPERM")) throw error;
  }
}
