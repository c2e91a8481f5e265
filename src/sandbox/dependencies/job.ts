import { existsSync, realpathSync } from "node:fs";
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
import { irreplaceable } from "../generated.js";
import { describeFiles, keepFiles } from "../rescue.js";
import { Provided } from "./record.js";

export interface ProvideOptions {
  /** The user's checkout. */
  source: string;
  tree: string;
  config: SandboxConfig;
  signal?: AbortSignal;
  idleMs?: number;
}

export type Job = ReturnType<typeof openJob>;

const EXCERPT_LINES = 30;
const EXCERPT_CHARACTERS = 4000;

/** The means to fill a tree, for cst's own parts and for each ecosystem's. `InstallJob` describes them. */
export function openJob(options: ProvideOptions) {
  const [source, tree] = [realpathSync(options.source), realpathSync(options.tree)];
  // Providing begins by emptying the folders of installed packages.
  if (source === tree) throw new Error(`${tree} is the user's own checkout.`);
  const provided = new Provided(tree);

  function expectSuccess(what: string, { exitCode, ended, output }: Supervised, hint: string): void {
    options.signal?.throwIfAborted();
    if (exitCode === 0 && ended === "exit") return;
    const lines = redactSecrets(output).trimEnd().split("\n");
    const excerpt = lines.slice(-EXCERPT_LINES).join("\n").slice(-EXCERPT_CHARACTERS);
    const how = ended === "idle" ? "went silent and was stopped" : "failed";
    const message = `${what} ${how}${excerpt ? `:\n${excerpt}` : "."}`;
    throw new CstError("dependencies-failed", message, denialHint(output) ?? hint);
  }

  async function run(command: string, hint: string): Promise<void> {
    // Loaded here, since most sandboxes are made without running anything.
    const { runConfinedWithHint } = await import("../confine/run.js");
    const result = await runConfinedWithHint(command, { ...options, source, tree, installing: true });
    expectSuccess(`\`${command}\``, result, [hint, result.withheld].filter(Boolean).join("\n"));
  }

  /**
   * A path is not free if it is committed, or below a symlink that leads out of the tree. Copying is not confined,
   * so such a link would aim it at the user's files.
   */
  async function freePaths(paths: string[]): Promise<string[]> {
    const committed = new Set<string>();
    for (const file of await gitList(tree, ["ls-files", "-z"])) {
      for (let path = file; path !== "." && !committed.has(path); path = dirname(path)) committed.add(path);
    }
    const staysInside = (path: string) => isInside(tree, realTarget(dirname(join(tree, path))));
    return paths.filter((path) => !committed.has(path) && staysInside(path));
  }

  async function setAside(folders: string[]): Promise<string[]> {
    // Nobody works in a check tree, which is a repository of its own.
    if (gitDirOf(tree) === join(tree, ".git")) return [];
    const present = folders.filter((folder) => existsSync(join(tree, folder)));
    const files = irreplaceable(tree, present, source);
    if (files.length === 0) return [];
    const archive = unusedPath(join(findStateDir(tree), "archive", "replaced", basename(tree)));
    await keepFiles(tree, files, archive);
    return [`kept ${describeFiles(files)} in ${archive}`];
  }

  return { ...options, source, tree, provided, expectSuccess, run, freePaths, setAside };
}
