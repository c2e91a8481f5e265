import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { InstallJob } from "../../ecosystems/ecosystem.js";
import { openProject } from "../../ecosystems/project.js";
import { filePatterns, fromAll } from "../../ecosystems/registry.js";
import { shallowFiles } from "../../ecosystems/toolchains.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { includePatterns, provideIgnoredFiles } from "./ignored-files.js";
import {
  expectSuccess,
  freePaths,
  type Job,
  type ProvideOptions,
  runInstallCommand,
  setAside,
} from "./job.js";
import { Provided } from "./record.js";
import { runSetup } from "./setup.js";
import { provideSubmodules } from "./submodules.js";

/** What `git clean -ffdx -e` must keep in a check tree. */
export const KEPT_PATHS = filePatterns("kept");
const PROVIDERS = fromAll(({ dependencies }) => dependencies);

/** Whether there is anything to provide. Ask about the user's checkout: it alone has their ignored files. */
export function needsDependencies(tree: string, config: SandboxConfig): boolean {
  if (config.setup !== undefined || existsSync(join(tree, ".gitmodules"))) return true;
  const files = shallowFiles(tree);
  return (
    includePatterns(tree, config).length > 0 ||
    PROVIDERS.some(({ areDeclared }) => areDeclared(openProject(tree), files))
  );
}

/** Gives a tree what its checks need and says what it did, which is nothing when all is in place. */
export async function provideDependencies(options: ProvideOptions): Promise<string[]> {
  options.signal?.throwIfAborted();
  const [source, tree] = [realpathSync(options.source), realpathSync(options.tree)];
  // Providing begins by emptying the folders of installed packages.
  if (source === tree) throw new Error(`${tree} is the user's own checkout.`);
  const job: Job = { ...options, source, tree, provided: new Provided(tree) };
  // Installs may need both: a submodule can be a workspace, and an ignored .npmrc can name a registry.
  const done = [...(await provideSubmodules(job)), ...(await provideIgnoredFiles(job))];
  const install: InstallJob = {
    source,
    tree,
    files: shallowFiles(tree),
    signal: job.signal,
    madeFrom: (part) => job.provided.parts[part]?.digest,
    make: (...args) => job.provided.make(...args),
    run: (...args) => runInstallCommand(job, ...args),
    expectSuccess: (...args) => expectSuccess(job, ...args),
    freePaths: (paths) => freePaths(job, paths),
    setAside: (folders) => setAside(job, folders),
  };
  for (const { provide } of PROVIDERS) done.push(...(await provide(install)));
  return [...done, ...(await runSetup(job))];
}
