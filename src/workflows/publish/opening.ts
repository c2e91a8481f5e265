import type { StartRequest } from "../../engine/new-run.js";
import type { Plan } from "../../engine/plan/plan.js";
import type { Forge } from "../../forges/forge.js";
import { asSetUp, openForge } from "../../forges/open.js";
import { Transfer } from "../../forges/transfer.js";
import type { Repository } from "../../platform/repository.js";
import type { Run } from "../../runs/schema.js";
import type { Base } from "../../sandbox/base.js";
import { beginning } from "./marker.js";
import { refTo } from "./record.js";
import { checkBase, forkPoint, targetOf } from "./target.js";

/** An open pull request that a new run goes on with, and where its branch left the target. */
export interface Continued {
  base: Base;
  pullRequest: NonNullable<Run["pullRequest"]>;
}

/**
 * Proves, before anything is spent, that a new run could be published. Gives the pull request that an
 * earlier run opened for the same work: the new run starts at its head and is judged on all of it.
 */
export function prepareToPublish(
  repository: Repository,
  { config }: Plan,
  request: StartRequest,
  base: Base,
  signal: AbortSignal,
): Promise<Continued | undefined> {
  const work = async () => {
    const forge = await openForge(repository, config, signal);
    const target = await targetOf(repository, forge, base);
    const isOwnBase = typeof request.base === "object" && request.batchTask === undefined;
    const isFresh = !request.sandbox && !isOwnBase && request.task !== "";
    const [continued] = await Promise.all([
      isFresh ? findContinued(repository, forge, beginning(request, target)) : undefined,
      new Transfer(repository, forge.head, signal).checkAccess(base.commit),
    ]);
    if (!continued) await checkBase(repository, forge, { base, target });
    return continued;
  };
  return asSetUp(work());
}

async function findContinued(
  repository: Repository,
  forge: Forge,
  marker: string,
): Promise<Continued | undefined> {
  const found = await forge.findOwn(marker);
  const commit = found && (await new Transfer(repository, forge.head, forge.signal).tip(found.branch));
  if (!commit) return undefined;
  return {
    base: await forkPoint(repository, forge, found.target, commit),
    pullRequest: { ...refTo(forge, found), commit },
  };
}
