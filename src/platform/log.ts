import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { orNothing } from "../text/errors.js";
import { userPath } from "./paths.js";

interface Interaction {
  /** The names of the command and of its flags. What the user typed is never kept. */
  command: string;
  flags: string[];
  exitCode: number;
  ms: number;
}

export interface Failure {
  command: string;
  code: string;
  /** Only for an error that cst did not expect; redacted. */
  message?: string;
  frames?: string[];
}

interface Logs {
  interactions: Interaction;
  errors: Failure;
}

/** A full log becomes `NAME.1.jsonl`, in place of the one before it. */
const FULL_BYTES = 64 * 1024;

/** Adds a line. It takes no lock and never throws: a log is not worth a wait, or a failed command. */
export function appendLog<Name extends keyof Logs>(name: Name, cst: string, entry: Logs[Name]): void {
  try {
    const path = logPath(name);
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) mkdirSync(userPath("logs"), { recursive: true });
    else if (size >= FULL_BYTES) renameSync(path, logPath(`${name}.1`));
    const line = JSON.stringify({ version: 1, at: new Date().toISOString(), cst, ...entry });
    appendFileSync(path, `${line}\n`, { mode: 0o600 });
  } catch {
    // `cst doctor` tells the user when this folder cannot be written.
  }
}

/** The lines of a log, oldest first. A crash or a full disk may have cut one short. */
export function readLog(name: keyof Logs): string[] {
  const read = (file: string) => orNothing(() => readFileSync(logPath(file), "utf8")) ?? "";
  return [`${name}.1`, name].flatMap((file) => read(file).split("\n").filter(Boolean));
}

function logPath(name: string): string {
  return userPath("logs", `${name}.jsonl`);
}
