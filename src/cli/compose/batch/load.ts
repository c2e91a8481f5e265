import { statSync } from "node:fs";
import { resolve } from "node:path";
import glob from "fast-glob";
import { openRepository } from "../../../platform/repository.js";
import { receiptOf } from "../../../runs/receipt.js";
import { EXTENSION } from "../../../workflows/saved-runs/format.js";
import { furthestFirst, importRun } from "../../../workflows/saved-runs/load.js";
import type { Context } from "../../context.js";
import { printTable } from "../../table.js";
import { OUTCOME_COLUMN } from "../outcome.js";
import { eachOf } from "./each.js";

export async function run(context: Context, paths: string[], { trust = false }) {
  const repository = await openRepository(context.cwd);
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? glob.sync(`**/*${EXTENSION}`, { cwd: path, absolute: true }).sort()
      : resolve(path),
  );
  const loadOne = async (file: string) => receiptOf(repository, await importRun(repository, file, trust));
  const loaded = await eachOf(context, await furthestFirst(repository, files), loadOne);
  const receipts = new Map(loaded.map((receipt) => [receipt.run, receipt]));
  printTable(context, [...receipts.values()], "No run was loaded.", [
    { title: "run", text: (receipt) => receipt.run },
    OUTCOME_COLUMN,
    { title: "next", text: ({ next }) => next },
  ]);
}
