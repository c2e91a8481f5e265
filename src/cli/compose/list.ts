import { openRepository } from "../../platform/repository.js";
import type { Receipt } from "../../runs/receipt.js";
import { listRuns } from "../../runs/store.js";
import { formatUsd } from "../../text/text.js";
import { currentReceipts } from "../../workflows/sandboxes/current-receipts.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { table } from "../table.js";
import { paintOutcome } from "./outcome.js";

export async function run(context: Context): Promise<void> {
  const repository = await openRepository(context.cwd);
  const { runs, problems } = listRuns(repository);
  for (const problem of problems) context.warn(problem);
  context.result(await currentReceipts(repository, runs), (receipts) =>
    receipts.length > 0 ? renderRuns(receipts) : 'No runs yet. Start one: cst compose "<task>"',
  );
}

function renderRuns(receipts: Receipt[]): string {
  return table(receipts, [
    { title: "run", text: (receipt) => receipt.run, shrink: true },
    {
      title: "outcome",
      text: ({ outcome, code }) =>
        code.startsWith("branch-") && outcome === "done" ? `done (${code.slice("branch-".length)})` : outcome,
      paint: (text, { outcome }) => paintOutcome(text, outcome),
    },
    { title: "rounds", text: ({ rounds }) => String(rounds), align: "right" },
    { title: "cost", text: ({ costUsd }) => formatUsd(costUsd), align: "right" },
    { title: "age", text: ({ createdAt }) => age(createdAt), align: "right" },
    { title: "task", text: ({ task }) => task, shrink: true },
  ]);
}
