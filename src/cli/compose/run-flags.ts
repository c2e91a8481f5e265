import type { RunOptions } from "../../engine/setup/new-run.js";
import { DURATION_EXPECTED, parseDuration } from "../../text/duration.js";
import { refuseBlank, usageError } from "../../text/errors.js";

/** As `runFlags` declares them. */
export interface RunFlags extends Omit<RunOptions, "limits"> {
  maxIterations?: number;
  maxCost?: number;
  maxTime?: string;
  idleTimeout?: string;
  detach?: boolean;
}

/** From `--check` and `--no-check`. */
export interface CheckFlags {
  check?: string[] | false;
}

export function checksOf({ check }: CheckFlags): string[] | undefined {
  refuseBlank("--check", ...(check || []));
  return check === false ? [] : check;
}

export function runOptions(flags: RunFlags): RunOptions {
  const { model, allowTestChanges, wait, allowExtraUsage, pr, prIfFailed, maxIterations, maxCost } = flags;
  refuseBlank("--model", model);
  refuseBlank("--allow-test-changes", ...(allowTestChanges ?? []));
  const maxTimeMs = duration("--max-time", flags.maxTime);
  const limits = { maxIterations, maxCost, maxTimeMs, idleMs: duration("--idle-timeout", flags.idleTimeout) };
  return { model, allowTestChanges, wait, allowExtraUsage, pr, prIfFailed, limits };
}

function duration(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const ms = parseDuration(text);
  if (ms !== undefined) return ms;
  throw usageError(`${flag} cannot be "${text}".`, `Give ${DURATION_EXPECTED}.`);
}
