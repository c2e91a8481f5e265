import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Toolchain } from "../../ecosystems/ecosystem.js";
import type { ConfinementLevel } from "../../evidence/evidence.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { digest } from "../../platform/digest.js";
import { removeFolder } from "../../platform/folders.js";
import { realTarget, statsOf } from "../../platform/real-path.js";
import { expandPath } from "../../platform/user-settings.js";
import { CstError, orNothing } from "../../text/errors.js";

/** Above this length a socket's path might not fit, and Claude Code falls back to a $TMPDIR that is shared. */
const LONGEST_TMPDIR = 44;

const INNER = `claude-${process.getuid?.()}`;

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

/**
 * Makes the temporary folder of the run whose files are in `owner`. Claude Code is given `root`, and the
 * agent's $TMPDIR is `shell`.
 */
export function makeTemporary(owner: string, level: ConfinementLevel): { root: string; shell: string } {
  const root = rootFor(owner);
  // Without an OS sandbox the agent gets a subfolder, so that its `rm -r $TMPDIR` spares Claude Code's own files.
  const shell = join(root, INNER, level === "os" ? "" : "tmp");
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const stats = statsOf(root);
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new CstError(
      "temporary-folder",
      `The run's temporary folder, ${root}, is a link or belongs to another user.`,
      "Remove it, or set TMPDIR to a short path of your own.",
    );
  }
  mkdirSync(shell, { recursive: true, mode: 0o700 });
  return { root, shell };
}

export async function removeTemporary(owner: string): Promise<void> {
  await removeFolder(rootFor(owner));
}

/** The folder that Claude Code's sandbox opens to every session alike, if it exists. */
export function sharedTemporary(): string {
  return realTarget("/tmp/claude");
}

/** The same for every call of a run, and known again after cst was killed. */
function rootFor(owner: string): string {
  const name = `cst-${digest(owner, 10)}`;
  const preferred = join(realTarget(process.env.CLAUDE_CODE_TMPDIR || tmpdir()), name);
  const fits = Buffer.byteLength(join(preferred, INNER)) <= LONGEST_TMPDIR;
  return fits ? preferred : join(realpathSync("/tmp"), name);
}
