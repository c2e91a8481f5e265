import { join } from "node:path";
import * as z from "zod";
import type { Forge, PullRequest } from "../../forges/forge.js";
import { type Publication, type PullRequestRef, publicationSchema } from "../../forges/ticket.js";
import type { Repository } from "../../platform/repository.js";
import { readState, writeState } from "../../platform/state.js";
import type { Run } from "../../runs/schema.js";
import { listRuns } from "../../runs/store.js";
import { loadSandbox, type Sandbox } from "../../sandbox/record.js";

const recordSchema = z.object({
  version: z.literal(1),
  /** Tells this sandbox from an earlier one that had its name. */
  sandboxCreatedAt: z.string().optional(),
  pullRequest: publicationSchema,
});

/** What a sandbox was last published as, whichever command did it. */
export function recallPublication(repository: Repository, sandbox: string): Publication | undefined {
  const record = readState(recordPath(repository, sandbox), recordSchema);
  const isCurrent = record?.sandboxCreatedAt === loadSandbox(repository, sandbox)?.createdAt;
  return isCurrent ? record?.pullRequest : undefined;
}

export function rememberPublication(repository: Repository, sandbox: string, pullRequest: Publication): void {
  const sandboxCreatedAt = loadSandbox(repository, sandbox)?.createdAt;
  writeState(recordPath(repository, sandbox), { version: 1, sandboxCreatedAt, pullRequest });
}

export function recordPath(repository: Repository, sandbox: string): string {
  return join(repository.stateDir, "pull-requests", `${sandbox}.json`);
}

export function pullRequestRef(forge: Forge, { number, url, branch, target }: PullRequest): PullRequestRef {
  return { repository: forge.url, number, url, branch, target };
}

/** The runs that have worked in a sandbox, newest first. */
export function runsIn(repository: Repository, { name, createdAt }: Sandbox): Run[] {
  return listRuns(repository).runs.filter((run) => run.sandbox.name === name && run.createdAt >= createdAt);
}
