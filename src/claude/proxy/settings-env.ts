import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { MB, readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { isRecord, parseJson } from "../../text/json.js";

export type Env = Record<string, string | undefined>;

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** What the user's settings files set for Claude Code in `cwd`, over its environment. Each overrides those before it. */
export function settingsFilesEnv(repository: Pick<Repository, "commonDir">, cwd: string): Env {
  const { CLAUDE_CONFIG_DIR } = process.env;
  const files = [
    join(CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
    join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
    join(cwd, ".claude/settings.json"),
    join(dirname(repository.commonDir), ".claude/settings.local.json"),
    join(cwd, ".claude/settings.local.json"),
  ];
  return Object.assign({}, ...files.map(envIn));
}

/** What an administrator has set, which overrides even `--settings`. */
export function managedEnv(folder = MANAGED): Env {
  const parts = join(folder, "managed-settings.d");
  const files = listFolder(parts)
    .filter((name) => name.endsWith(".json"))
    .sort();
  return Object.assign(
    {},
    ...[join(folder, "managed-settings.json"), ...files.map((name) => join(parts, name))].map(envIn),
  );
}

/** The `env` of a settings value. */
export function envOf(settings: unknown): Record<string, string> {
  const env = isRecord(settings) && isRecord(settings.env) ? settings.env : {};
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));
}

function envIn(file: string): Env {
  return envOf(parseJson(readText(file, 256 * MB) ?? ""));
}
