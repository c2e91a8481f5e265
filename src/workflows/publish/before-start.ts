import type { EarlierWork, StartingRun } from "../../engine/hooks.js";
import type { Forge } from "../../forges/forge.js";
import { openForge } from "../../forges/open.js";
import { Transfer } from "../../forges/transfer.js";
import type { Repository } from "../../platform/repository.js";
import { markerFor } from "./description.js";
import { pullRequestRef } from "./record.js";
import { checkBase, forkPoint, targetOf } from "./target.js";

/**
 * Proves, before anything is spent, that a new run could be published. Gives the pull request that an
 * earlier run opened for the same work: the new run starts at its head and is judged on all of it.
 */
export async function prepareToPublish(starting: StartingRun): Promise<EarlierWork | undefined> {
  const { repository, plan, request, base, signal } = starting;

  const forge = await openForge(repository, plan.config, signal);
  const target = await targetOf(repository, forge, base);
  const isOwnBase = typeof request.base === "object" && request.batchTask === undefined;
  const isFresh = !request.sandbox && !isOwnBase && request.task !== "";
  const [continued] = await Promise.all([
    isFresh ? findContinued(repository, forge, markerFor(request, target)) : undefined,
    new Transfer(repository, forge.head, signal).checkAccess(base.commit),
  ]);
  if (!continued) await checkBase(repository, forge, { base, target });
  return continued;
}

async function findContinued(repository: Repository, forge: Forge, marker: string) {
  const found = await forge.findOwn(marker);
  const commit = found && (await new Transfer(repository, forge.head, forge.signal).tip(found.branch));
  if (!commit) return undefined;
  return {
    base: await forkPoint(repository, forge, found.target, commit),
    pullRequest: { ...pullRequestRef(forge, found), commit },
  };
}
