import { resolve } from "node:path";
import { describeLargeFile } from "../../../evidence/gates/large-files.js";
import { openRepository } from "../../../platform/repository.js";
import { findRun, listRuns } from "../../../runs/store.js";
import { loadSandbox } from "../../../sandbox/record.js";
import { usageError } from "../../../text/errors.js";
import { plural, someOf } from "../../../text/text.js";
import { EXTENSION } from "../../../workflows/saved-runs/format.js";
import { exportRun } from "../../../workflows/saved-runs/save.js";
import type { Context } from "../../context.js";
import { eachOf } from "./each.js";

interface Flags {
  all?: boolean;
  out?: string;
  withSecrets?: boolean;
}

export async function run(context: Context, query: string | undefined, flags: Flags) {
  const { all, out = ".", withSecrets = false } = flags;
  const isFile = out.endsWith(EXTENSION);
  if (all && (query !== undefined || isFile))
    throw usageError("--all saves a file for each run.", "Name no run, and give --out a folder.");
  const repository = await openRepository(context.cwd);
  const save = async (id: string) => {
    const file = isFile ? resolve(out) : resolve(out, id + EXTENSION);
    const saved = await exportRun(repository, id, file, withSecrets);
    if (saved.largeFiles.length > 0)
      context.warn(
        `${id} is saved without ${someOf(saved.largeFiles.map(describeLargeFile))}. Very large files stay in the sandbox, unless they are listed under allowLargeFiles in the config.`,
      );
    return saved;
  };
  if (!all) {
    const saved = await save(findRun(repository, query).id);
    const text = `Saved ${saved.run} as ${saved.file}\nIn another clone: cst compose resume FILE`;
    return context.result(saved, () => text);
  }
  const { runs, problems } = listRuns(repository);
  for (const problem of problems) context.warn(problem);
  const ids = runs
    .filter(({ inPlace, sandbox }) => !inPlace && loadSandbox(repository, sandbox.name))
    .map(({ id }) => id);
  const saved = await eachOf(context, ids, save);
  context.result(saved, () => `Saved ${plural(saved.length, "run")} in ${resolve(out)}`);
}
