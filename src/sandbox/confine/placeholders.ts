import { join } from "node:path";
import { tryGit } from "../../platform/git.js";
import { home, settingsIn } from "../../platform/user-settings.js";

/** Claude Code's sandbox mounts a device over each of these that is missing, to stop it being created. */
const PLACEHOLDERS = [
  ".bash_profile",
  ".bashrc",
  ".profile",
  ".zprofile",
  ".zshrc",
  ".gitconfig",
  ".gitmodules",
  ".ripgreprc",
  ".mcp.json",
  ".idea",
  ".vscode",
  ".claude",
];

/** Variables that keep the placeholders out of the agent's `git status`, with the user's own ignores kept. */
export async function hidePlaceholders(
  tree: string,
  save: (name: string, content: string) => string,
): Promise<Record<string, string>> {
  const configured = await tryGit(tree, ["config", "--path", "core.excludesFile"]);
  const usersFile = configured.stdout || join(process.env.XDG_CONFIG_HOME || home(".config"), "git/ignore");
  const patterns = [...settingsIn([usersFile], /^(.+)/gm), ...PLACEHOLDERS.map((name) => `/${name}`)];
  const index = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: "core.excludesFile",
    [`GIT_CONFIG_VALUE_${index}`]: save("ignore", `${patterns.join("\n")}\n`),
  };
}
