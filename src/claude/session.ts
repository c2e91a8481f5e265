import { join } from "node:path";
import { writeScratch } from "../platform/files.js";
import { claudeEnvironment } from "./program.js";
import type { InheritedSettings } from "./settings/inherit.js";
import { hardened, mergeSettings, NEUTRAL_ENV } from "./settings/merge.js";

export interface ClaudeSettings {
  env?: Record<string, string>;
  [key: string]: unknown;
}

/** What a Claude Code session is started with, unattended or at the terminal. */
export interface Session {
  id: string;
  /** Continues the session with this id instead of starting it. */
  resume: boolean;
  cwd: string;
  model: string;
  effort?: string;
  system: { text: string; replacesBuiltIn: boolean };
  settings: ClaudeSettings;
  /** The user's settings that apply beneath `settings`. When absent, Claude Code loads them all. */
  inherited?: InheritedSettings;
  /** Files that name MCP servers. */
  mcpConfigs?: string[];
  pluginFolders?: string[];
  /** Where the prompt and settings files go; the agent must not be able to write there. */
  scratchDir: string;
}

/** The flags that every session shares. Long text goes through files, as a command line has a size limit. */
export function sessionArguments(session: Session): string[] {
  const systemFile = join(session.scratchDir, "system.md");
  writeScratch(systemFile, session.system.text);
  return [
    ...[session.resume ? "--resume" : "--session-id", session.id],
    `--model=${session.model}`,
    ...(session.effort ? ["--effort", session.effort] : []),
    ...(session.mcpConfigs?.length ? ["--mcp-config", ...session.mcpConfigs] : []),
    ...(session.pluginFolders ?? []).flatMap((folder) => ["--plugin-dir", folder]),
    ...[session.system.replacesBuiltIn ? "--system-prompt-file" : "--append-system-prompt-file", systemFile],
    ...settingsArguments(session),
  ];
}

export function settingsArguments({ settings, inherited, scratchDir }: Session): string[] {
  const file = join(scratchDir, "settings.json");
  // The user's own settings may hold a key, in a hook or in `apiKeyHelper`.
  writeScratch(file, JSON.stringify(hardened(mergeSettings(inherited?.settings ?? {}, settings))), 0o600);
  return ["--settings", file, ...(inherited ? [`--setting-sources=${inherited.sources.join(",")}`] : [])];
}

export function sessionEnvironment({ inherited }: Session): NodeJS.ProcessEnv {
  return { ...claudeEnvironment(), ...inherited?.env, ...NEUTRAL_ENV };
}
