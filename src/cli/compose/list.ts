import { openRepository } from "../../platform/repository.js";
import { listRuns } from "../../runs/store.js";
import { formatUsd } from "../../text/text.js";
import { currentReceipts, currentSummaries } from "../../workflows/sandboxes/current-receipts.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printTable } from "../table.js";
import { OUTCOME_COLUMN } from "./outcome.js";

export async function run(context: Context) {
  const repository = await openRepository(context.cwd);
  const { runs, problems } = listRuns(repository);
  for (const problem of problems) context.warn(problem);
  const none = 'No runs yet. Start one: cst compose "<task>"';
  const rows = await (context.json ? currentReceipts : currentSummaries)(repository, runs);
  printTable(context, rows, none, [
    { title: "run", text: (receipt) => receipt.run, shrink: true },
    {
      ...OUTCOME_COLUMN,
      text: ({ outcome, code }) =>
        code.startsWith("branch-") && outcome === "done" ? `done (${code.slice("branch-".length)})` : outcome,
    },
    { title: "rounds", text: ({ rounds }) => String(rounds), align: "right" },
    { title: "cost", text: ({ costUsd }) => formatUsd(costUsd), align: "right" },
    { title: "age", text: ({ createdAt }) => age(createdAt), align: "right" },
    { title: "task", text: ({ task }) => task, shrink: true },
  ]);
}
