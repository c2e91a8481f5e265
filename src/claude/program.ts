import { withoutGitLocation } from "../platform/git.js";
import { findProgram } from "../platform/programs.js";
import { CstError } from "../text/errors.js";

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
