import { existsSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../platform/digest.js";
import { writeAtomic } from "../../platform/files.js";
import { gitList } from "../../platform/git.js";
import { inTurn } from "../network/turns.js";
import { freePaths, type Job, runInstallCommand } from "./job.js";

/** `git clean` removes this along with whatever the command built, which then has to be built again. */
const STAMP = ".cst/work/.setup-done";

/** Runs the user's set-up command, again whenever the tree's dependencies changed or it was cleaned. */
export async function runSetup(job: Job): Promise<string[]> {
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
  const stamp = await freePaths(job, [STAMP]);
  const known = [...(before?.paths ?? []), ...stamp];
  provided.set("setup", known);
  const began = Date.now();
  const { setup } = config;
  // It may migrate the database that another run's check is using.
  await inTurn(job, () =>
    runInstallCommand(job, setup, 'Fix "sandbox.setup" in .cst/config.json, or what its output names.'),
  );
  const made = (await untracked()).filter((path) => !earlier.has(path));
  for (const path of stamp) writeAtomic(join(tree, path), "");
  provided.set("setup", [...new Set([...known, ...made])], digest, before?.firstRun ?? [began, Date.now()]);
  return [`ran ${config.setup}`];
}
