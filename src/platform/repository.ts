import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { CstError } from "../text/errors.js";
import { findStateDir } from "./find-root.js";
import { tryGit } from "./git.js";

export interface Repository {
  /** The top of the working tree that the user is in. */
  root: string;
  /** Git's directory, shared by every worktree. */
  commonDir: string;
  /** Where cst keeps runs and sandboxes. Agents cannot write here. */
  stateDir: string;
}

/** False once the working tree that was at `path` has been moved or deleted, even if another is there now. */
export function isCheckoutOf({ commonDir }: Repository, path: string): boolean {
  const found = dirname(findStateDir(path));
  return existsSync(found) && realpathSync(found) === realpathSync(commonDir);
}

export async function openRepository(cwd: string): Promise<Repository> {
  const { ok, stdout, stderr } = await tryGit(cwd, [
    "rev-parse",
    "--path-format=absolute",
    "--show-toplevel",
    "--git-common-dir",
  ]);
  const [root, commonDir] = stdout.split("\n");
  if (ok && root && commonDir) return { root, commonDir, stateDir: join(commonDir, "cst") };
  if (/not a git repository|must be run in a work tree/.test(stderr)) {
    throw new CstError(
      "no-repository",
      `${cwd} is not inside a git checkout.`,
      "Change to your project's folder, or create a repository: git init",
    );
  }
  throw new CstError(
    "no-repository",
    `git cannot open the repository: ${stderr.trim()}`,
    "Fix what git names, then try again.",
  );
}
