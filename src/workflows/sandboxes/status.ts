import { listCommits } from "../../platform/git-queries.js";
import type { Repository } from "../../platform/repository.js";
import { type RunEvent, readEvents } from "../../runs/log.js";
import { loadRun } from "../../runs/store.js";
import { readBranches } from "../../sandbox/branches.js";
import { type Sandbox, userSide } from "../../sandbox/record.js";
import { conditionOf } from "../../sandbox/worktrees.js";
import { lineCounts, workSpan } from "./changes.js";
import { currentReceipts } from "./current-receipts.js";
import { summariseSandbox } from "./list.js";
import { decidingRun, indexRuns, runsOfSandbox } from "./run-index.js";

export type Status = Awaited<ReturnType<typeof sandboxStatus>>;

const LAST_EVENTS = 5;

/** A sandbox's summary, with its commits, its changed files and what its last run did. */
export async function sandboxStatus(opened: Repository, sandbox: Sandbox) {
  const repository = userSide(opened);
  const { root } = repository;
  const { runs } = indexRuns(repository);
  const branches = await readBranches(repository);
  const summary = await summariseSandbox(repository, sandbox, branches, runs);
  const condition = conditionOf(sandbox);
  const readable =
    !summary.problem && (condition === "present" || (condition === "missing" && summary.commit));
  const span = readable ? await workSpan(repository, sandbox, branches) : undefined;
  const log = span && span.from !== span.head ? await listCommits(root, `${span.from}..${span.head}`) : [];
  const own = runsOfSandbox(sandbox, runs);
  const last = summary.state === "running" ? own[0] : decidingRun(own);
  const [lastRun = null] = await currentReceipts(repository, last ? [loadRun(repository, last.id)] : []);
  let events: RunEvent[] = [];
  for await (const event of last ? readEvents(repository, last.id, false) : [])
    events = [...events, event].slice(-LAST_EVENTS);
  return {
    ...summary,
    commits: log.map(({ id, subject }) => ({ commit: id, subject })),
    files: span ? await lineCounts(root, span) : [],
    lastRun,
    events,
  };
}
