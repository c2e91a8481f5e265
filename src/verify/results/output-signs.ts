import { fromAll } from "../../ecosystems/registry.js";
import type { Report } from "../../ecosystems/report.js";
import { denialHint } from "../../sandbox/confine/denial.js";

const SHELL_REFUSAL =
  /: (command )?not found$|: Permission denied$|: No such file or directory$|: Is a directory$|bad interpreter/m;

const NOTHING_TO_LAUNCH = [
  /(\/\S*\/)?(ba|da)?sh: (\d+: |-c: line \d+: )([Ss]yntax error|cannot open |can't cd|cd: can't cd)|bwrap: /,
  ...fromAll(({ commands }) => commands.nothingToLaunch),
].map(({ source }) => new RegExp(`^(?:${source})`, "m"));

/** Whether a check failed for want of a program, a script or a place to write, before it tested any code. */
export function cannotStart(exitCode: number | null, output: string, report: Report): boolean {
  // A test may print any of these words.
  if (report.ran || report.tests.length > 0 || report.broken) return false;
  if (exitCode === 126 || exitCode === 127) return SHELL_REFUSAL.test(output) || output.length < 2000;
  const end = output.slice(-4000);
  return NOTHING_TO_LAUNCH.some((pattern) => pattern.test(end)) || denialHint(end) !== undefined;
}

const LONGEST_LINE = 600;
const SKIP_COUNT = /\b(\d+) (?:skipped|pending|ignored)\b|\bskipped[ =:]+(\d+)/i;
const SKIP_NOTE = /\bSKIP(PED)?\b|\b[Ss]kipping\b|^\W*[Ss]kip(ped)?\b/;

/** Roughly how many tests a line of a check's output says were skipped. */
export function skipsIn(line: string): number {
  if (line.length > LONGEST_LINE) return 0;
  const count = SKIP_COUNT.exec(line);
  return count ? Number(count[1] ?? count[2]) : Number(SKIP_NOTE.test(line));
}
