import { join } from "node:path";
import { type HandoffEvent, transition } from "../../core/handoff-status.js";
import { type Handoff, readHandoff } from "../../handoff/read.js";
import { digest } from "../../platform/digest.js";
import { acquireLock } from "../../platform/lock.js";
import { isCheckoutOf, type Repository } from "../../platform/repository.js";
import { isLive, stillWorking } from "../../runs/liveness.js";
import type { Run } from "../../runs/schema.js";
import { loadRun, runIds } from "../../runs/store.js";
import { CstError, orFailure } from "../../text/errors.js";

const WAIT_MS = 5000;

/** Does `work` as the only command on this checkout's handoff, if its status allows `event`. */
export async function withHandoffLock<T>(
  repository: Repository,
  event: HandoffEvent,
  work: (handoff: Handoff) => T | Promise<T>,
): Promise<T> {
  handoffAllowing(repository, event);
  const name = digest(repository.root, 12);
  const lock = await acquireLock(join(repository.stateDir, "locks", `${name}.handoff`), WAIT_MS);
  if (!lock)
    throw new CstError(
      "handoff-busy",
      "Another cst command is at work on this handoff.",
      "Wait for it to end, then try again.",
    );
  try {
    return await work(handoffAllowing(repository, event));
  } finally {
    lock.release();
  }
}

/** The handoff, unless a run is working on it or its status refuses `event`. */
export function handoffAllowing(repository: Repository, event: HandoffEvent): Handoff {
  const handoff = readHandoff(repository.root);
  const { run } = handoff.fields;
  if (run && runIds(repository).includes(run) && isLive(repository, run))
    throw stillWorking(run, " on this handoff");
  transition(handoff.status, event, handoff.problem);
  return handoff;
}

/** The run that the handoff names, if it is still there. */
export function linkedRun(repository: Repository, { fields }: Handoff): Run | undefined {
  const id = fields.run;
  const run = id && runIds(repository).includes(id) && orFailure(() => loadRun(repository, id));
  if (!run || run instanceof CstError) return undefined;
  // A handoff that was copied from another checkout does not bring its run along; a moved one does.
  return run.checkout === repository.root || !isCheckoutOf(repository, run.checkout) ? run : undefined;
}
