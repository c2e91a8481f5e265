import { withoutKeys } from "../../engine/setup/privacy.js";
import type { Repository } from "../../platform/repository.js";
import { runWithoutModelWords } from "../../runs/private-ticket.js";
import { addedToTicket, withTicket } from "../publish/ticket.js";
import type { SavedRun } from "./format.js";

/** A saved run for a job's artifact: without its private ticket, or what models wrote after reading that. */
export function withoutTicket(saved: SavedRun): SavedRun {
  const added = addedToTicket(saved.plan.task);
  return {
    ...saved,
    run: runWithoutModelWords(saved.run),
    plan: { ...saved.plan, task: added ?? saved.plan.task },
    ticketLeftOut: added !== undefined,
    documents: {},
    snapshots: {},
    events: "",
  };
}

/** A saved run's task, with its ticket read again by the login of whoever loads it. */
export async function wholeTask(repository: Repository, { run, plan, ticketLeftOut }: SavedRun) {
  if (!ticketLeftOut || !run.ticket) return plan.task;
  const request = { issue: run.ticket.url, task: plan.task, composition: run.composition };
  return withoutKeys(repository.root, await withTicket(repository, request)).task;
}
