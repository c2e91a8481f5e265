import { mergeSettings } from "./merge.js";
import type { Settings } from "./report.js";

/** Variables that drop every hook, or change what a command runs in, each with the value that does neither. */
export const NEUTRAL_ENV: Record<string, string> = {
  CLAUDE_CODE_SAFE_MODE: "0",
  CLAUDE_CODE_SIMPLE: "0",
  // In spite of its name, it also makes the home folder writable in the sandbox.
  CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "0",
  CLAUDE_CODE_SHELL_PREFIX: "",
};

// Claude Code applies a changed settings file at once, to the sandbox too, unless a hook exits 2.
const REFUSE_CHANGES = {
  matcher: "user_settings|project_settings|local_settings",
  hooks: [{ type: "command", command: "/bin/sh", args: ["-c", "exit 2"] }],
};

/** cst's settings, made proof against the user's variables and against files that change during the session. */
export function locked(settings: Settings): Settings {
  return mergeSettings({ env: NEUTRAL_ENV, hooks: { ConfigChange: [REFUSE_CHANGES] } }, settings);
}
