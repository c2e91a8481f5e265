import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { unusedPath } from "../../platform/files.js";
import { findStateDir, gitDirOf } from "../../platform/find-root.js";
import { gitList } from "../../platform/git.js";
import type { Supervised } from "../../platform/process.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { CstError } from "../../text/errors.js";
import { denialHint } from "../confine/denial.js";
import { runConfinedWithHint } from "../confine/run.js";
import { irreplaceable } from "../generated.js";
import { describeFiles, keepFiles } from "../rescue.js";
import type { Provided } from "./record.js";

export interface ProvideOptions {
  /** The user's checkout. */
  source: string;
  tree: string;
  config: SandboxConfig;
  signal?: AbortSignal;
  idleMs?: number;
}

export interface Job extends ProvideOptions {
  provided: Provided;
}

const EXCERPT_LINES = 30;
const EXCERPT_CHARACTERS = 4000;

/** Runs an install or a set-up command, confined. */
export async function runInstallCommand(job: Job, command: string, hint: string): Promise<void> {
  const result = await runConfinedWithHint(command, { ...job, installing: true });
  expectSuccess(job, `\`${command}\``, result, [hint, result.withheld].filter(Boolean).join("\n"));
}

export function expectSuccess(
  job: Job,
  what: string,
  { exitCode, ended, output }: Supervised,
  hint: string,
): void {
  job.signal?.throwIfAborted();
  if (exitCode === 0 && ended === "exit") return;
  const excerpt = redactSecrets(output)
    .trimEnd()
    .split("\n")
    .slice(-EXCERPT_LINES)
    .join("\n")
    .slice(-EXCERPT_CHARACTERS);
  const how = ended === "idle" ? "went silent and was stopped" : "failed";
  const message = `${what} ${how}${excerpt ? `:\n${excerpt}` : "."}`;
  throw new CstError("dependencies-failed", message, denialHint(output) ?? hint);
}

/**
 * Those of `paths` that cst may fill or empty: not committed, and not below a symlink that leads out of the
 * tree. Copying is not confined, so such a link would aim it at the user's files.
 */
export async function freePaths({ tree }: Job, paths: string[]): Promise<string[]> {
  const committed = new Set<string>();
  for (const file of await gitList(tree, ["ls-files", "-z"])) {
    for (let path = file; path !== "." && !committed.has(path); path = dirname(path)) committed.add(path);
  }
  return paths.filter(
    (path) => !committed.has(path) && isInside(tree, realTarget(dirname(join(tree, path)))),
  );
}

/** Archives what a person or an agent has put in folders that are about to be filled anew, and says so. */
export function setAside({ tree, source }: Job, folders: string[]): string[] {
  // Nobody works in a check tree, which is a repository of its own.
  if (gitDirOf(tree) === join(tree, ".git")) return [];
  const files = irreplaceable(
    tree,
    folders.filter((folder) => existsSync(join(tree, folder))),
    source,
  );
  if (files.length === 0) return [];
  const archive = unusedPath(join(findStateDir(tree), "archive", "replaced", basename(tree)));
  keepFiles(tree, files, archive);
  return [`kept ${describeFiles(files)} in ${archive}`];
}
