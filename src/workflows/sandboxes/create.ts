import { existsSync } from "node:fs";
import type { Config } from "../../platform/config/schema.js";
import { ensureWorkFolder } from "../../platform/documents.js";
import type { Repository } from "../../platform/repository.js";
import { runPath } from "../../runs/paths.js";
import { resolveBase } from "../../sandbox/base.js";
import { discardUnused, ensureWorktree, reserveSandbox } from "../../sandbox/create.js";
import { needsDependencies, provideDependencies } from "../../sandbox/dependencies/provide.js";
import { sandboxName } from "../../sandbox/find.js";
import { type Sandbox, userSide } from "../../sandbox/record.js";
import { parseDuration } from "../../text/duration.js";
import { usageError } from "../../text/errors.js";
import { whileMaking } from "./locks.js";

export interface CreateOptions {
  repository: Repository;
  name: string;
  base?: string;
  config: Config;
  /** Numbers a name that is taken instead of refusing it, for a name that the user did not choose. */
  numbered?: boolean;
  /** False leaves out dependencies, ignored files, submodules and the set-up command. */
  setup?: boolean;
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

/** Makes a sandbox that is ready to work in. One that cannot be finished is taken back. */
export async function createSandbox(options: CreateOptions): Promise<Sandbox> {
  const { repository, config, signal, onProgress, setup = true } = options;
  const name = sandboxName(options.name);
  if (!name) {
    throw usageError(
      `"${options.name}" cannot name a sandbox: it has no letter from a to z and no digit.`,
      "Use a name such as fix-login.",
    );
  }
  const sandbox = await reserveSandbox(repository, {
    name,
    base: await resolveBase(repository, options.base),
    exact: !options.numbered,
    isTaken: (id) => existsSync(runPath(repository, id)),
  });
  return whileMaking(repository, sandbox.name, async () => {
    try {
      const tree = sandbox.worktree;
      await ensureWorktree(repository, sandbox);
      ensureWorkFolder(tree);
      const source = userSide(repository).root;
      if (setup && [source, tree].some((each) => needsDependencies(each, config.sandbox))) {
        onProgress?.("providing dependencies");
        const idleMs = parseDuration(config.idleTimeout);
        const actions = await provideDependencies({ source, tree, config: config.sandbox, signal, idleMs });
        for (const action of actions) onProgress?.(action);
      }
      signal?.throwIfAborted();
      return sandbox;
    } catch (error) {
      await discardUnused(repository, sandbox);
      throw error;
    }
  });
}
