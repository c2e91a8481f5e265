import { basename } from "node:path";
import { fromAll } from "../../ecosystems/registry.js";
import type { AuditEntry } from "../guard/audit.js";
import { actionsOf } from "../guard/shell-actions.js";
import type { TimeSpan } from "./tool-activity.js";

/** Commands whose every output can be had again by running them again. */
const BUILDS = [...fromAll(({ commands }) => commands.builds), /^(swift|mix) (build|test|compile)( |$)/];
/** What such a command is piped through or followed by. */
const WRITES_NOTHING = /^(tail|head|grep|cat|ls|wc|echo|pwd|true|git (status|diff|log))( |$)/;
/** The audit log cuts a command to this length. */
const WHOLE_COMMAND = 2000;
/** File times come from a coarser clock, so what the next tool wrote can seem older than its audit line. */
const CLOCK_TICK_MS = 15;

/** Whether these words start a known build, linter or test runner. */
export function isBuildCommand(argv: readonly string[]): boolean {
  return isKnownBuild(lineOf(argv));
}

function isKnownBuild(line: string): boolean {
  return BUILDS.some((build) => build.test(line));
}

function lineOf([program = "", ...args]: readonly string[]): string {
  return [basename(program), ...args].join(" ");
}

/** Whether a command line builds, installs or tests, and writes nothing in any other way. */
export function onlyBuilds(command: string, checks: readonly string[]): boolean {
  if (checks.includes(command.trim())) return true;
  if (command.length >= WHOLE_COMMAND) return false;
  const isBuild = (line: string) => checks.includes(line) || isKnownBuild(line);
  try {
    const steps = actionsOf(command, { cwd: "/", variables: new Map() });
    const lines = steps.flatMap((step) => (step.kind === "run" ? lineOf(step.argv) : []));
    return (
      steps.every((step) => step.kind !== "write" || step.path.startsWith("/dev/")) &&
      lines.some(isBuild) &&
      lines.every((line) => isBuild(line) || WRITES_NOTHING.test(line))
    );
  } catch {
    // The guard refuses a line that is not valid bash.
    return false;
  }
}

/** When an agent was only building: from such a command to its next tool call, within one of the `calls`. */
export function buildSpans(
  audit: readonly AuditEntry[],
  calls: readonly TimeSpan[],
  checks: readonly string[],
): TimeSpan[] {
  return audit.flatMap(({ tool, decision, subject, time }, index): TimeSpan[] => {
    const from = Date.parse(time);
    const call = calls.find(([began, ended]) => began <= from && from <= ended);
    if (!call || tool !== "Bash" || decision !== "pass" || !onlyBuilds(subject, checks)) return [];
    const next = audit[index + 1];
    return [[from, Math.min(call[1], next ? Date.parse(next.time) - CLOCK_TICK_MS : call[1])]];
  });
}
