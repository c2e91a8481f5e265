import type { Report } from "../../ecosystems/report.js";
import { denialHint } from "../../sandbox/confine/denial.js";

const SHELL_REFUSAL =
  /: (command )?not found$|: Permission denied$|: No such file or directory$|: Is a directory$|bad interpreter/m;

/** What launchers print, at the start of a line, when there is nothing to launch. */
const NOTHING_TO_LAUNCH = new RegExp(
  [
    /npm (error|ERR!) (Missing script:|enoent Could not read package\.json|could not determine executable|No workspaces found)/,
    /\W*ERR_PNPM_NO_(SCRIPT|IMPORTER_MANIFEST_FOUND)|error Command ".*" not found|Usage Error: Couldn't find a script/,
    /\S*python[\d.]*: (No module named |can't open file )/,
    /g?make: \*\*\* No (rule to make target '[^']*'\.|targets specified)|g?make(\[\d+\])?: \*\*\* \[.*\] Error 12[67]$/,
    /error: (no such command: |could not find `Cargo\.toml`|rustup could not choose)/,
    /go: (go\.mod file not found|cannot find main module)|pattern .*: directory prefix .* does not contain/,
    /(\/\S*\/)?(ba|da)?sh: (\d+: |-c: line \d+: )([Ss]yntax error|cannot open |can't cd|cd: can't cd)|bwrap: /,
    /MSBUILD : error MSB1003|ERROR: JAVA_HOME is (not set|set to an invalid)/,
  ]
    .map(({ source }) => `^(?:${source})`)
    .join("|"),
  "m",
);

/** Node.js gives an empty require stack only when the script that it was asked to run is missing. */
const MISSING_ENTRY = /^Error: Cannot find module '[^']+'$[\s\S]*^ {2}requireStack: \[\]$/m;

/** Whether a check failed for want of a program, a script or a place to write, before it judged any code. */
export function cannotStart(exitCode: number | null, output: string, report: Report): boolean {
  // A test may print any of these words.
  if (report.ran || report.tests.length > 0 || report.broken) return false;
  if (exitCode === 126 || exitCode === 127) return SHELL_REFUSAL.test(output) || output.length < 2000;
  const end = output.slice(-4000);
  return NOTHING_TO_LAUNCH.test(end) || MISSING_ENTRY.test(end) || denialHint(end) !== undefined;
}
