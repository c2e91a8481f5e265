import { isRecord } from "../../text/json.js";
import type { Settings } from "./report.js";

/** Merges as Claude Code does: lists are joined, and of two single values the later wins. */
export function mergeSettings(earlier: Settings, later: Settings): Settings {
  const merged = Object.entries(later).map(([key, value]) => {
    const before = earlier[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, [...before, ...value]];
    return [key, isRecord(before) && isRecord(value) ? mergeSettings(before, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

/** `earlier`, less the single values that `later` would override. */
export function notOverridden(earlier: Settings, later: Settings): Settings {
  const kept = Object.entries(earlier).flatMap(([key, value]) => {
    const after = later[key];
    if (isRecord(value) && isRecord(after)) return [[key, notOverridden(value, after)]];
    return after === undefined || Array.isArray(value) ? [[key, value]] : [];
  });
  return Object.fromEntries(kept);
}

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

/** cst's settings, protected from the user's variables and from settings files that change during the session. */
export function hardened(settings: Settings): Settings {
  return mergeSettings({ env: NEUTRAL_ENV, hooks: { ConfigChange: [REFUSE_CHANGES] } }, settings);
}
