import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRecord, valueAt } from "../../text/json.js";
import { type Checkout, claudeFolder, globalConfigFile, jsonIn } from "./files.js";
import type { FileSource, Settings } from "./report.js";

// Claude Code loads a scope's skills, commands, subagents and MCP servers only with its settings file. Where that
// file is left out, these hand them over by flags, which widen nothing.

const PARTS = ["skills", "commands", "agents"];

/** Makes a plugin, named after its scope, of the skills, commands and subagents of each scope that is not `loaded`. */
export function pluginsOfLeftOut(loaded: FileSource[], tree: string, scratchDir: string): string[] {
  const scopes = [
    ["user", claudeFolder()],
    ["project", join(tree, ".claude")],
  ] as const;
  return scopes.flatMap(([scope, folder]) => {
    const parts = PARTS.filter((part) => existsSync(join(folder, part)));
    if (loaded.includes(scope) || parts.length === 0) return [];
    const plugin = join(scratchDir, "plugins", scope);
    rmSync(plugin, { recursive: true, force: true });
    mkdirSync(plugin, { recursive: true });
    for (const part of parts) symlinkSync(join(folder, part), join(plugin, part));
    return plugin;
  });
}

/** The MCP servers that the user has switched on in the scopes that are not `loaded`. */
export function serversOfLeftOut(loaded: FileSource[], checkout: Checkout, settings: Settings): Settings {
  const { root, commonDir } = checkout;
  const global = jsonIn(globalConfigFile());
  // A worktree shares the main checkout's entry.
  const project = valueAt(global, ["projects", basename(commonDir) === ".git" ? dirname(commonDir) : root]);
  const chosen = (key: string) => [settings[key], valueAt(project, [key])].flat();
  // The repository's own servers run only once the user has approved them.
  const isApproved = (name: string) =>
    !chosen("disabledMcpjsonServers").includes(name) &&
    (chosen("enableAllProjectMcpServers").includes(true) || chosen("enabledMcpjsonServers").includes(name));
  const scopes = [
    ["user", serversIn(global)],
    ["project", serversIn(jsonIn(join(root, ".mcp.json"))).filter(([name]) => isApproved(name))],
    ["local", serversIn(project)],
  ] as const;
  // Of two servers with one name, the narrower scope's counts.
  const servers = new Map<string, unknown>();
  for (const [scope, defined] of scopes) {
    for (const [name, server] of defined) {
      if (loaded.includes(scope) || chosen("disabledMcpServers").includes(name)) servers.delete(name);
      else servers.set(name, server);
    }
  }
  return Object.fromEntries(servers);
}

function serversIn(config: unknown): [string, unknown][] {
  const servers = valueAt(config, ["mcpServers"]);
  return isRecord(servers) ? Object.entries(servers) : [];
}
