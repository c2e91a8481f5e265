import { once } from "node:events";
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { join } from "shlex";
import { allows } from "../../core/handoff-status.js";
import { readHandoff } from "../../handoff/read.js";
import { updateHandoff } from "../../handoff/store.js";
import { ensureWorkFolder } from "../../platform/documents.js";
import { unusedPath } from "../../platform/files.js";
import { documentPath } from "../../platform/paths.js";
import { exitCodeAfter } from "../../platform/signals.js";
import { CstError, hasCode } from "../../text/errors.js";
import { clip, slugify } from "../../text/text.js";

export interface ExperimentRequest {
  root: string;
  cwd: string;
  name: string;
  /** A program and its arguments, or one string for the shell. */
  words: [string, ...string[]];
  /** Where the output is shown while it is kept. */
  echo: { stdout: Writable; stderr: Writable };
  signal: AbortSignal;
}

const DRAIN_MS = 1000;

/** Runs a command as the user would, keeps all that it prints, and points the next diagnosis to that. */
export async function runExperiment({ root, cwd, name, words, echo, signal }: ExperimentRequest) {
  const [program, ...args] = words;
  const command = args.length > 0 ? join(words) : program;
  const started = new Date();
  const child = execa(program, args, {
    cwd,
    shell: args.length === 0,
    stdin: "inherit",
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  if (child.pid === undefined) {
    const cause = hasCode(await child, "ENOENT") ? "it was not found" : (await child).originalMessage;
    throw new CstError(
      "command-missing",
      `Cannot run ${program}: ${cause}.`,
      "Check its name and your PATH.",
    );
  }
  ensureWorkFolder(root);
  const stamp = started.toISOString().replaceAll(":", "-").slice(0, -1);
  const log = unusedPath(documentPath(root, `experiments/${slugify(name) || "experiment"}_${stamp}.log`));
  mkdirSync(dirname(log), { recursive: true });
  const file = openSync(log, "wx");
  writeSync(file, `$ ${command}\n`);
  const streams = (["stdout", "stderr"] as const).map((stream) => {
    const output = child[stream].on("data", (chunk: Buffer) => writeSync(file, chunk));
    // A reader that leaves early, such as `head`, must not stop the log.
    output.pipe(echo[stream], { end: false }).once("error", () => output.resume());
    return output;
  });

  const [code, endedBy] = await once(child, "exit").catch(() => [null, "SIGTERM"]);
  const durationMs = Date.now() - started.getTime();
  // Something that the command left running may hold the pipes open for good.
  const ended = Promise.allSettled(streams.map((stream) => finished(stream)));
  while (
    !(await Promise.race([ended, sleep(DRAIN_MS, false, { ref: false })])) &&
    streams.some((stream) => stream.isPaused())
  );
  for (const stream of streams) stream.destroy();
  const exitCode: number = code ?? exitCodeAfter(endedBy);
  writeSync(file, `\n[exit ${exitCode} after ${durationMs} ms]\n`);
  closeSync(file);

  const notes = `- Experiment "${name}": \`${clip(command, 200)}\` exited ${exitCode}; its output is in \`${relative(root, log)}\``;
  if (allows(readHandoff(root).status, "save")) updateHandoff(root, undefined, { append: { notes } });
  return { name, command, exitCode, durationMs, log };
}
