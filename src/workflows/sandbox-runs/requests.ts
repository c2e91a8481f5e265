import type { StartRequest } from "../../engine/setup/new-run.js";
import { baseFor } from "../../engine/setup/place.js";
import { git } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import type { Sandbox } from "../../sandbox/record.js";
import { treeToShow } from "../../sandbox/uncommitted.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { historyOf } from "./history.js";

const NO_TASK =
  "No request was recorded. Take what the work is for from the change itself and its commit messages.";

/** A run in an existing sandbox. What the user does not give again is taken from its earlier runs. */
export function continueIn(repository: Repository, sandbox: Sandbox, request: StartRequest): StartRequest {
  const history = historyOf(repository, sandbox);
  const task = request.task || history.task || "";
  const carried = {
    ...request,
    sandbox,
    followsWork: true,
    task,
    checks: request.checks ?? history.checks,
    protect: history.protect,
  };
  if (task || request.composition === "role") return carried;
  if (request.reviewFirst || request.composition === "distill-impl")
    return { ...carried, task: NO_TASK, subject: `Work in ${sandbox.name}` };
  throw new CstError(
    "task-empty",
    `The sandbox ${sandbox.name} has no task yet.`,
    request.composition === "distill"
      ? "To write a request from its code, add --from-impl."
      : `Give one: cst sandbox ralph ${sandbox.name} "<task>"`,
  );
}

/** Adds the sandbox's whole change, uncommitted files included, as a document. */
export async function withImplementation(
  repository: Repository,
  sandbox: Sandbox,
  request: StartRequest,
): Promise<StartRequest> {
  const [{ commit }, { files }] = await Promise.all([
    baseFor(repository, request),
    treeToShow(usableWorktree(sandbox)),
  ]);
  const diff = await git(repository.root, [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--irreversible-delete",
    commit,
    files,
    "--",
  ]);
  if (diff) return { ...request, documents: { "implementation.diff": `${diff}\n` } };
  throw new CstError(
    "no-change",
    `The sandbox ${sandbox.name} holds no change to distill.`,
    "Leave out --from-impl to distill its documents.",
  );
}
