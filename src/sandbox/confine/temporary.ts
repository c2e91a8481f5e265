import { mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ConfinementLevel } from "../../evidence/evidence.js";
import { digest } from "../../platform/digest.js";
import { removeFolder } from "../../platform/folders.js";
import { realTarget, statsOf } from "../../platform/real-path.js";
import { CstError } from "../../text/errors.js";

/** Above this length a socket's path might not fit, and Claude Code falls back to a $TMPDIR that is shared. */
const LONGEST_TMPDIR = 44;

const INNER = `claude-${process.getuid?.()}`;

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
