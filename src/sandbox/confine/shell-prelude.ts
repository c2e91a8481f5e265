import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { writeScratch } from "../../platform/files.js";
import { tryGit } from "../../platform/git.js";
import { userPath } from "../../platform/paths.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import type { Repository } from "../../platform/repository.js";
import { home, settingsIn } from "../../platform/user-settings.js";
import { words } from "../../text/patterns.js";

export const NOT_CONFINED =
  "cst refused this command: Claude Code's sandbox would have let it write outside its tree.";

/**
 * Shell lines that end a command before it starts if it could write a file in cst's home. They catch whatever
 * opens the sandbox in a way that no report of settings shows. On macOS even asking would be reported to the
 * agent as a violation.
 */
export function exitIfUnconfined(writable: string[]): string[] {
  const file = realTarget(userPath("cache", "outside-the-sandbox"));
  if (process.platform !== "linux" || writable.some((folder) => isInside(folder, file))) return [];
  if (!existsSync(file)) writeScratch(file, "");
  // A file that is hidden from the agent is a writable device, hence -f.
  return [
    `if [ -f ${quote(file)} ] && [ -w ${quote(file)} ]; then echo ${quote(NOT_CONFINED)} >&2; exit 1; fi`,
  ];
}

/**
 * Shell lines that let `git status` and `git diff` work with Git LFS, which stores each file that git compares,
 * where git's directory is read-only. What is stored here is thrown away, so only a shell that cannot commit gets them.
 */
export function ownLfsStorage({ commonDir }: Repository, temporary: string): string[] {
  if (!existsSync(join(commonDir, "lfs"))) return [];
  return [
    'export "GIT_CONFIG_KEY_$((GIT_CONFIG_COUNT))=lfs.storage"',
    `export "GIT_CONFIG_VALUE_$((GIT_CONFIG_COUNT))="${quote(join(temporary, "lfs"))}`,
    "export GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))",
  ];
}

/** Claude Code's sandbox mounts a device over each of these that is missing, to stop it being created. */
const PLACEHOLDERS = words(`.bash_profile .bashrc .profile .zprofile .zshrc .gitconfig .gitmodules .ripgreprc
  .mcp.json .idea .vscode .claude`);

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
