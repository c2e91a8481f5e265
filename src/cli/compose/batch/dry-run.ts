import { redactSecrets } from "../../../privacy/secrets/redact.js";
import { firstLine, formatUsd, plural } from "../../../text/text.js";
import { actionFor, type Batch } from "../../../workflows/batch/open.js";
import { requestFor } from "../../../workflows/batch/tasks.js";
import type { Context } from "../../context.js";
import { style } from "../../style.js";
import { table } from "../../table.js";

export function showBatchDryRun(context: Context, batch: Batch): void {
  const rows = batch.tasks.map((task) => {
    const { run = null, outcome = null } = batch.earlier.get(task.key)?.receipt ?? {};
    return {
      dryRun: true,
      name: task.name,
      task: redactSecrets(task.entry.task),
      issue: task.entry.issue ?? null,
      needs: task.needs.map(({ name }) => name),
      composition: requestFor(task, batch.common).composition,
      action: actionFor(batch, task),
      run,
      outcome,
    };
  });
  context.result(rows, () =>
    [
      `${style.bold("DRY RUN")}  ${plural(rows.length, "task")}, ${batch.jobs} at a time, within ${formatUsd(batch.budgetUsd)}. Nothing was changed or spent.`,
      table(rows, [
        { title: "name", text: ({ name }) => name },
        { title: "action", text: ({ action, outcome }) => (outcome ? `${action} (${outcome})` : action) },
        { title: "needs", text: ({ needs }) => needs.join(", "), shrink: true },
        { title: "task", text: ({ task, issue }) => firstLine(task) || `Issue ${issue}`, shrink: true },
      ]),
    ].join("\n\n"),
  );
}
