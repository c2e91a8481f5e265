import { checksInForce } from "../../ecosystems/detect.js";
import { loadPlan, type Plan } from "../../engine/plan/plan.js";
import type { StartRequest } from "../../engine/setup/new-run.js";
import { baseFor } from "../../engine/setup/place.js";
import { verifies } from "../../engine/steps/registry.js";
import { git } from "../../platform/git.js";
import { documentPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import type { Sandbox } from "../../sandbox/record.js";
import { treeToShow } from "../../sandbox/uncommitted.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { loadRunsIn, RETROSPECTIVE_COMPOSITIONS } from "../sandboxes/run-index.js";

const NO_TASK =
  "No request was recorded. Take what the work is for from the change itself and its commit messages.";

/** A run in an existing sandbox. What the user does not give again is taken from its earlier runs. */
export function continueIn(repository: Repository, sandbox: Sandbox, request: StartRequest): StartRequest {
  const history = historyOf(repository, sandbox);
  const task = request.task || history.task || "";
  const checks = request.checks ?? history.checks;
  const carried = { ...request, sandbox, followsWork: true, task, checks, protect: history.protect };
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
export async function withImplementation(repository: Repository, sandbox: Sandbox, request: StartRequest) {
  const [{ commit }, { files }] = await Promise.all([
    baseFor(repository, request),
    treeToShow(usableWorktree(sandbox)),
  ]);
  const flags = ["--no-color", "--no-ext-diff", "--irreversible-delete"];
  const diff = await git(repository.root, ["diff", ...flags, commit, files, "--"]);
  if (diff) return { ...request, documents: { "implementation.diff": `${diff}\n` } };
  throw new CstError(
    "no-change",
    `The sandbox ${sandbox.name} holds no change to distill.`,
    "Leave out --from-impl to distill its documents.",
  );
}

/** A sandbox's runs, newest first, with the task, checks and protected paths that they used. */
export function historyOf(repository: Repository, sandbox: Sandbox) {
  const runs = loadRunsIn(repository, sandbox).filter(
    ({ composition }) => !RETROSPECTIVE_COMPOSITIONS.includes(composition),
  );
  const plans = runs.map(({ id }) => loadPlan(repository, id));
  const checked = plans.find(({ steps }) => steps.some(verifies));
  return {
    runs,
    task:
      plans.find(({ task }) => task)?.task ??
      readText(documentPath(sandbox.worktree, "feature-request.md"))?.trim(),
    checks: checked && chosenChecks(repository, checked),
    protect: checked?.protect,
  };
}

/** An earlier run's --check flags. Undefined if it had none or used the project's, which may have changed. */
function chosenChecks({ root }: Repository, { checks, config }: Plan): string[] | undefined {
  const usual = checksInForce(root, config).checks;
  return checks.length === 0 || checks.join("\0") === usual.join("\0") ? undefined : checks;
}
