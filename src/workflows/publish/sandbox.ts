import { conclude } from "../../engine/conclude.js";
import { loadPlan } from "../../engine/plan/plan.js";
import { baseFor } from "../../engine/setup/place.js";
import { succeeded } from "../../evidence/outcome.js";
import { openForge } from "../../forges/open.js";
import { loadConfig } from "../../platform/config/load.js";
import { listCommits } from "../../platform/git-queries.js";
import type { Repository } from "../../platform/repository.js";
import { holdSandbox, ownRun } from "../../runs/liveness.js";
import { receiptOf } from "../../runs/receipt.js";
import { RunRecorder } from "../../runs/recorder.js";
import type { Run } from "../../runs/schema.js";
import { loadRun } from "../../runs/store.js";
import { resolveBase } from "../../sandbox/base.js";
import type { Sandbox } from "../../sandbox/record.js";
import { asSetUp, CstError } from "../../text/errors.js";
import { bullets } from "../../text/markdown.js";
import { decidingRun, indexRuns, runsOfSandbox } from "../sandboxes/run-index.js";
import { type Draft, draftPullRequest } from "./draft.js";
import { publish } from "./publish.js";
import { endingSoFar, isPublishable } from "./step.js";
import { fetchTicket } from "./ticket.js";

export interface SandboxPublishing {
  issue?: string;
  title?: string;
  target?: string;
  allowUnfinished?: boolean;
  withBase?: boolean;
  signal: AbortSignal;
  /** Sees the draft before anything is pushed; false ends it there. */
  confirm(draft: Draft): Promise<boolean>;
}

const MOST_COMMITS = 30;

/** Publishes a sandbox's commits, with the receipt of its last run if that is about the same commit. */
export function publishSandbox(repository: Repository, sandbox: Sandbox, options: SandboxPublishing) {
  const { issue, title, target, withBase, signal } = options;
  return holdSandbox(repository, sandbox.name, async () => {
    const runs = runsOfSandbox(sandbox, indexRuns(repository).runs);
    const deciding = decidingRun(runs);
    // A run that only planned, and finished, says nothing about work that was done by hand.
    const isAboutWork = deciding && (deciding.effect !== "none" || !succeeded(deciding.outcome));
    const run = isAboutWork ? loadRun(repository, deciding.id) : undefined;
    const { commit } = await resolveBase(repository, `refs/heads/${sandbox.branch}`);
    const base = await baseFor(repository, { sandbox });
    if (commit === base.commit) {
      throw new CstError(
        "nothing-to-publish",
        `The sandbox ${sandbox.name} has no commits to publish.`,
        `Commit your work there first; this shows it: cst sandbox status ${sandbox.name}`,
      );
    }
    // A person's commit on top of an unfinished run is published as not verified; another run's is refused.
    const isByRun =
      run?.head === commit || runs.some(({ head, effect }) => head === commit && effect === "changed");
    const last = run && isByRun ? receiptFor(repository, run, options) : undefined;
    const receipt = run?.head === commit ? last : undefined;
    const [forge, ticket] = await Promise.all([
      asSetUp(openForge(repository, loadConfig(repository.root), signal)),
      issue === undefined ? run?.ticket : fetchTicket(repository, issue, signal).then((read) => read.ticket),
    ]);
    const task =
      (run && loadPlan(repository, run.id).task) || (await commitList(repository, base.commit, commit));
    const input = { sandbox, base, commit, task, receipt, ticket, title, target, known: run?.pullRequest };
    const draft = await draftPullRequest(repository, forge, input);
    if (!(await options.confirm(draft))) return { draft };
    const published = await publish(repository, forge, draft, { withBase, retitle: title !== undefined });
    if (run) {
      const { created, ...pullRequest } = published;
      await ownRun(repository, run.id, async () => {
        const recorder = new RunRecorder(repository, loadRun(repository, run.id));
        if (recorder.state.ending?.code === "publish-failed") finishPublishing(recorder);
        recorder.record({ type: "updated", fields: { pullRequest, ticket: draft.ticket } });
      });
    }
    return { draft, published };
  });
}

function receiptFor(repository: Repository, run: Run, { allowUnfinished }: SandboxPublishing) {
  const prStep = run.steps.findIndex(({ status }) => status === "running");
  const ending =
    run.ending?.code === "publish-failed"
      ? endingSoFar({ state: run, plan: loadPlan(repository, run.id) }, prStep)
      : run.ending;
  const receipt = receiptOf(repository, { ...run, ending });
  if (allowUnfinished || (ending && isPublishable(ending))) return receipt;
  throw new CstError(
    "run-unfinished",
    `The last run in ${run.sandbox.name} ended ${receipt.outcome}: ${receipt.reason}`,
    `Continue it: ${receipt.next}\nOr publish it as it is: cst sandbox pr ${run.sandbox.name} --allow-unfinished`,
  );
}

/** A run that lacked only its pull request has now finished. */
function finishPublishing(recorder: RunRecorder): void {
  const { repository, state } = recorder;
  if (state.steps.at(-1)?.status !== "running") return;
  recorder.stage({ type: "step-done", index: state.steps.length - 1, documents: [] });
  recorder.stage({ type: "ended", ending: conclude({ state, plan: loadPlan(repository, state.id) }) });
}

/** What work without a task is about: its first commit's subject, then the others'. */
async function commitList({ root }: Repository, base: string, commit: string): Promise<string> {
  const log = await listCommits(root, "--reverse", "--no-merges", `${base}..${commit}`);
  const [first = "", ...others] = log.map(({ subject }) => subject);
  return `${first}\n\n${bullets(others.slice(0, MOST_COMMITS))}`.trim();
}
