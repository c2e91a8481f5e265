import { existsSync } from "node:fs";
import { join } from "node:path";
import { openProject } from "../../ecosystems/project.js";
import { filePatterns, fromAll } from "../../ecosystems/registry.js";
import { shallowFiles } from "../../ecosystems/toolchains.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { digestOf } from "../../platform/digest.js";
import { writeAtomic } from "../../platform/files.js";
import { gitList } from "../../platform/git.js";
import { inTurn } from "../network/turns.js";
import { includePatterns, provideIgnoredFiles } from "./ignored-files.js";
import { type Job, openJob, type ProvideOptions } from "./job.js";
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
  const job = openJob(options);
  // Installs may need both: a submodule can be a workspace, and an ignored .npmrc can name a registry.
  const done = [...(await provideSubmodules(job)), ...(await provideIgnoredFiles(job))];
  const files = shallowFiles(job.tree);
  for (const { provide } of PROVIDERS) done.push(...(await provide({ ...job, files })));
  return [...done, ...(await runSetup(job))];
}

/** `git clean` removes this along with whatever the command built, which then has to be built again. */
const STAMP = ".cst/work/.setup-done";

/** Runs the user's set-up command, again whenever the tree's dependencies changed or it was cleaned. */
async function runSetup(job: Job): Promise<string[]> {
  const { tree, config, provided } = job;
  if (config.setup === undefined) return [];
  const { setup: before, ...others } = provided.parts;
  const digest = digestOf([
    config.setup,
    Object.fromEntries(Object.entries(others).map(([name, { written: _, ...part }]) => [name, part])),
  ]);
  if (before?.digest === digest && existsSync(join(tree, STAMP))) return [];

  const untracked = () => gitList(tree, ["ls-files", "-z", "--others", "--exclude-standard"]);
  const earlier = new Set(await untracked());
  const stamp = await job.freePaths([STAMP]);
  const known = [...(before?.paths ?? []), ...stamp];
  provided.set("setup", known);
  const began = Date.now();
  const { setup } = config;
  // It may migrate the database that another run's check is using.
  await inTurn(job, () =>
    job.run(setup, 'Fix "sandbox.setup" in .cst/config.json, or what its output names.'),
  );
  const made = (await untracked()).filter((path) => !earlier.has(path));
  for (const path of stamp) writeAtomic(join(tree, path), "");
  provided.set("setup", [...new Set([...known, ...made])], digest, before?.firstRun ?? [began, Date.now()]);
  return [`ran ${config.setup}`];
}
