import { statSync } from "node:fs";
import { resolve } from "node:path";
import glob from "fast-glob";
import { openRepository } from "../../../platform/repository.js";
import { receiptOf } from "../../../runs/receipt.js";
import { EXTENSION } from "../../../workflows/saved-runs/format.js";
import { furthestFirst, importRun } from "../../../workflows/saved-runs/load.js";
import type { Context } from "../../context.js";
import { table } from "../../table.js";
import { paintOutcome } from "../outcome.js";
import { eachOf } from "./each.js";

export async function run(context: Context, paths: string[], { trust = false }): Promise<void> {
  const repository = await openRepository(context.cwd);
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? glob.sync(`**/*${EXTENSION}`, { cwd: path, absolute: true }).sort()
      : resolve(path),
  );
  const load = async (file: string) => receiptOf(repository, await importRun(repository, file, trust));
  const loaded = await eachOf(context, await furthestFirst(repository, files), load);
  context.result([...new Map(loaded.map((receipt) => [receipt.run, receipt])).values()], (receipts) =>
    receipts.length === 0
      ? "No run was loaded."
      : table(receipts, [
          { title: "run", text: (receipt) => receipt.run },
          {
            title: "outcome",
            text: ({ outcome }) => outcome,
            paint: (text, row) => paintOutcome(text, row.outcome),
          },
          { title: "next", text: ({ next }) => next },
        ]),
  );
}
