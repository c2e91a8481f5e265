import { openRepository } from "../../platform/repository.js";
import { type RunEvent, readEvents } from "../../runs/log.js";
import { receiptOf } from "../../runs/receipt.js";
import { findRun, loadRun } from "../../runs/store.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { eventLine } from "./event-line.js";
import { paintOutcome } from "./outcome.js";

export async function run(context: Context, query: string | undefined, { follow = false }) {
  const repository = await openRepository(context.cwd);
  const { id } = findRun(repository, query);
  const events: RunEvent[] = [];
  for await (const event of readEvents(repository, id, follow)) {
    if (context.json) events.push(event);
    else
      process.stdout.write(
        `${style.dim(new Date(event.at).toTimeString().slice(0, 8))} ${eventLine(event, style)}\n`,
      );
  }
  context.result(events, () => {
    const { outcome, reason } = receiptOf(repository, loadRun(repository, id));
    return `${paintOutcome(outcome.toUpperCase(), outcome)}  ${printable(reason)}`;
  });
}
