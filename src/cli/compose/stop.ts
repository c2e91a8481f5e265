import { openRepository } from "../../platform/repository.js";
import { isLive, stopRun } from "../../runs/liveness.js";
import { receiptOf } from "../../runs/receipt.js";
import { findRun, loadRun } from "../../runs/store.js";
import type { Context } from "../context.js";

export async function run(context: Context, query: string | undefined) {
  const repository = await openRepository(context.cwd);
  const { id } = findRun(repository, query, (candidate) => isLive(repository, candidate.id));
  const wasLive = isLive(repository, id);
  if (wasLive) await stopRun(repository, id);
  context.result(
    receiptOf(repository, loadRun(repository, id)),
    ({ outcome, next }) =>
      `${wasLive ? `Stopped ${id}; its edits are kept.` : `${id} is not working; it is ${outcome}.`}\nNext: ${next}`,
  );
}
