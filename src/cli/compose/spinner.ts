import ora, { type Ora } from "ora";
import prettyMs from "pretty-ms";
import { errorStyle } from "../style.js";

export const REFRESH_MS = 250;

export function newSpinner(): Ora {
  // With `hideCursor`, Ora installs a signal handler that would end the process before the run has paused.
  return ora({ discardStdin: false, hideCursor: false, color: errorStyle.level > 0 && "cyan" });
}

/** The columns that are left beside the spinner. */
export function spinnerRoom(): number {
  return Math.max(1, (process.stderr.columns || 80) - 3);
}

export function elapsed(startedAt: number): string {
  return prettyMs(Math.max(1000, Date.now() - startedAt), { secondsDecimalDigits: 0 });
}
