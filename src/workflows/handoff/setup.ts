import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { newHandoff, replaceHandoff } from "../../handoff/store.js";
import { gitList } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { CstError, usageError } from "../../text/errors.js";
import { bullets } from "../../text/markdown.js";
import { someOf } from "../../text/text.js";
import { currentBranch } from "./checkout.js";
import { withHandoffLock } from "./lock.js";

export interface SetupRequest {
  /** Where relative paths start. */
  cwd: string;
  bug: string;
  expected?: string;
  files?: string[];
  entry?: string[];
  protect?: string[];
}

/** Starts a piece of work. A handoff that is already there goes to the archive. */
export async function setupHandoff(repository: Repository, request: SetupRequest) {
  const { root } = repository;
  if (!request.bug.trim())
    throw usageError(
      "The bug is missing.",
      'Say what goes wrong: cst handoff setup --bug "The total ignores coupons"',
    );
  const locate = locator(root, request.cwd);
  const files = await Promise.all((request.files ?? []).map(locate));
  const protect = await Promise.all((request.protect ?? []).map(locate));
  const list = (paths: string[]) => bullets([...new Set(paths)].map((path) => `\`${path}\``));
  const text = newHandoff(root, await currentBranch(root), {
    bug: request.bug,
    expected: request.expected,
    files: list(files),
    entryPoints: bullets(request.entry ?? []),
    mustNotTouch: list(protect),
  });
  const archived = await withHandoffLock(repository, "setup", () =>
    replaceHandoff(repository, text, "replaced"),
  );
  const missing = [...files, ...protect].filter(
    (path) => !path.includes("*") && !existsSync(resolve(root, path)),
  );
  return { ...handoffProgress(readHandoff(root)), archived, missing };
}

/** Finds a path as the user typed it: from here, from the root, or by the end of a file's name. */
function locator(root: string, cwd: string): (name: string) => Promise<string> {
  let known: Promise<string[]> | undefined;
  return async (name) => {
    const found = [resolve(cwd, name), resolve(root, name)].find(existsSync);
    const direct = relative(root, found ?? resolve(cwd, name));
    // The way to the repository may lead through a link.
    const path = found && direct.startsWith("../") ? relative(root, realpathSync(found)) : direct;
    if (!name.trim() || /^\.\.(\/|$)|[`\n]/.test(path))
      throw usageError(`"${name}" is not a path in this repository.`, `Give one below ${root}`);
    if (found || name.includes("*")) return path || ".";
    known ??= gitList(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    const matches = (await known).filter((file) => file.endsWith(`/${name}`));
    if (matches.length <= 1) return matches[0] ?? path;
    throw new CstError(
      "file-ambiguous",
      `"${name}" matches more than one file: ${someOf(matches)}.`,
      "Give more of its path.",
    );
  };
}
