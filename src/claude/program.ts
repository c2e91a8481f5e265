import { withoutGitLocation } from "../platform/git.js";
import { supervise } from "../platform/process.js";
import { findProgram } from "../platform/programs.js";
import { CstError } from "../text/errors.js";
import { firstLine } from "../text/text.js";
import { isOlder, versionIn } from "../text/version.js";

/** Otherwise the ← key hands a conversation to Claude Code's daemon, which outlives cst's limits and its proxy. */
export const STAY_IN_FOREGROUND = { CLAUDE_CODE_DISABLE_AGENT_VIEW: "1" };

export function findClaude(): string {
  const path = findProgram("claude");
  if (path) return path;
  throw new CstError(
    "claude-missing",
    "Claude Code is not installed: there is no `claude` on PATH.",
    "Install it: npm install -g @anthropic-ai/claude-code",
  );
}

/** cst's environment, less what would make Claude Code think that it is part of the session that ran cst. */
export function claudeEnvironment(): NodeJS.ProcessEnv {
  const { CLAUDECODE, CLAUDE_CODE_SESSION_ID, CLAUDE_CODE_ENTRYPOINT, ...env } = withoutGitLocation(
    process.env,
  );
  return env;
}

/** Older ones ignore settings that confine an agent, or do not report what a call cost. */
export const OLDEST_CLAUDE = "2.1.314";

export const UPDATE_CLAUDE = "Update it: claude update";

let asked: Promise<string> | undefined;

export function claudeVersion(cwd: string): Promise<string> {
  asked ??= askForVersion(cwd);
  return asked;
}

async function askForVersion(cwd: string): Promise<string> {
  const path = findClaude();
  const { output, exitCode } = await supervise([path, "--version"], {
    cwd,
    env: claudeEnvironment(),
    idleMs: 30_000,
  });
  const version = exitCode === 0 ? versionIn(/^.*Claude Code.*$/m.exec(output)?.[0] ?? output) : undefined;
  if (version) return version;
  throw new CstError(
    "claude-unusable",
    `${path} gave no version: ${firstLine(output) || "it printed nothing"}`,
    "Install it again: npm install -g @anthropic-ai/claude-code",
  );
}

export async function refuseOldClaude(cwd: string): Promise<void> {
  const version = await claudeVersion(cwd);
  if (!isOlder(version, OLDEST_CLAUDE)) return;
  throw new CstError(
    "claude-too-old",
    `Claude Code ${version} is too old: cst needs ${OLDEST_CLAUDE} or later to confine an agent and count its cost.`,
    UPDATE_CLAUDE,
  );
}
