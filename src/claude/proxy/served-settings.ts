import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../../platform/read-text.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { Obstacle } from "./route.js";
import type { Env } from "./settings-env.js";

/**
 * Claude Code neither fetches nor applies an organisation's server-managed settings at another base URL, and so
 * not behind the proxy. Where its last fetch gave some, secrets are kept back without the proxy.
 */
export function servedSettingsObstacle(env: Env): Obstacle | undefined {
  const copy = join(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "remote-settings.json");
  const served = parseJson(readText(copy) ?? "");
  if (!isRecord(served) || Object.keys(served).length === 0) return undefined;
  // With a gateway of the user's own, they do not apply in any case.
  if (env.ANTHROPIC_BASE_URL && !env.ANTHROPIC_BASE_URL.startsWith("https://api.anthropic.com"))
    return undefined;
  return {
    code: "privacy-managed",
    cause: "your organisation's server-managed settings would not apply behind cst's proxy",
    remedy: "To use the proxy, ask your administrator to deliver them as managed settings on this machine.",
  };
}
