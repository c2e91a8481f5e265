import { openRepository } from "../../platform/repository.js";
import { findRun } from "../../runs/store.js";
import { currentReceipts } from "../../workflows/sandboxes/current-receipts.js";
import type { Context } from "../context.js";
import { renderReceipt } from "./receipt.js";

export async function run(context: Context, query: string | undefined) {
  const repository = await openRepository(context.cwd);
  for (const receipt of await currentReceipts(repository, [findRun(repository, query)]))
    context.result(receipt, renderReceipt);
}
