import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { orNothing } from "../../text/errors.js";
import type { FileSource } from "./report.js";

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** The user's checkout, whose settings a run goes by. */
export type Checkout = Pick<Repository, "root" | "commonDir">;

export function userFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

/** The files that Claude Code reads for each source when it runs in `root`. */
export function settingsFiles({ root, commonDir }: Checkout): Record<FileSource, string[]> {
  return {
    user: [join(userFolder(), "settings.json")],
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
  const parts = join(MANAGED, "managed-settings.d");
  const files = [
    join(MANAGED, "managed-settings.json"),
    ...listFolder(parts)
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => join(parts, name)),
  ];
  const names = setting.split(".").map((name) => JSON.stringify(name));
  return (
    files.findLast((file) => names.every((name) => settingsText(file)?.includes(name))) ??
    "your organization's managed settings"
  );
}
