import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { MB, readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { orNothing } from "../../text/errors.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { FileSource } from "./report.js";

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** The user's checkout, whose settings a run goes by. */
export type Checkout = Pick<Repository, "root" | "commonDir">;

export function claudeFolder(env = process.env): string {
  return env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

/** Claude Code's own state, with the user's MCP servers. */
export function globalConfigFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
}

/** The files that Claude Code reads for each source when it runs in `root`. */
export function settingsFiles({ root, commonDir }: Checkout): Record<FileSource, string[]> {
  return {
    user: [join(claudeFolder(), "settings.json")],
    project: [join(root, ".claude/settings.json")],
    // A worktree shares the main checkout's file.
    local: [dirname(commonDir), root].map((folder) => join(folder, ".claude/settings.local.json")),
  };
}

/** Undefined also for a file that cannot be read: Claude Code's report says what became of it. */
export function settingsText(file: string): string | undefined {
  return orNothing(() => readText(file));
}

/** Where an administrator has set `setting`, which is a dotted path. */
export function managedPlace(setting: string): string {
  const names = setting.split(".").map((name) => JSON.stringify(name));
  return (
    managedFiles().findLast((file) => names.every((name) => settingsText(file)?.includes(name))) ??
    "your organization's managed settings"
  );
}

/** What the user's settings files set for Claude Code in `cwd`, over its environment. Each overrides those before it. */
export function settingsFilesEnv(
  { commonDir }: Pick<Repository, "commonDir">,
  cwd: string,
): NodeJS.ProcessEnv {
  const files = [globalConfigFile(), ...Object.values(settingsFiles({ root: cwd, commonDir })).flat()];
  return Object.assign({}, ...files.map(envIn));
}

/** What an administrator has set, which overrides even `--settings`. */
export function managedEnv(folder?: string): NodeJS.ProcessEnv {
  return Object.assign({}, ...managedFiles(folder).map(envIn));
}

function managedFiles(folder = MANAGED): string[] {
  const parts = join(folder, "managed-settings.d");
  const names = listFolder(parts).filter((name) => name.endsWith(".json"));
  return [join(folder, "managed-settings.json"), ...names.sort().map((name) => join(parts, name))];
}

/** Whether a variable's value switches something on. */
export function isOn(value = ""): boolean {
  return !/^(|0|false|no|off)$/i.test(value);
}

/** The `env` of a settings value. */
export function envOf(settings: unknown): Record<string, string> {
  const env = isRecord(settings) && isRecord(settings.env) ? settings.env : {};
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)]));
}

export function jsonIn(file: string): unknown {
  return parseJson(readText(file, 256 * MB) ?? "");
}

function envIn(file: string): NodeJS.ProcessEnv {
  return envOf(jsonIn(file));
}
