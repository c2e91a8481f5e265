import { existsSync, mkdirSync, realpathSync } from "node:fs";
import type { Toolchain } from "../../ecosystems/ecosystem.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { expandPath } from "../../platform/user-settings.js";
import { orNothing } from "../../text/errors.js";

/**
 * The folders outside a tree that its commands may write: toolchain caches and the user's `allowWrite`.
 * They are created, because allowing a missing folder does nothing.
 */
export function writableFolders(tree: string, toolchains: Toolchain[], config: SandboxConfig): string[] {
  const folders = [...toolchains.flatMap(({ caches }) => caches()), ...config.allowWrite]
    .map((path) => expandPath(path, tree))
    .filter(create)
    .map((path) => realpathSync(path));
  return [...new Set(folders)];
}

function create(folder: string): boolean {
  // This fails for a file, which is allowed as it is, and for a folder that the user could not write anyway.
  orNothing(() => mkdirSync(folder, { recursive: true }));
  return existsSync(folder);
}
