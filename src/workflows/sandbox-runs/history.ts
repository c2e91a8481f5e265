import { checksInForce } from "../../ecosystems/detect.js";
import { loadPlan, type Plan } from "../../engine/plan/plan.js";
import { verifies } from "../../engine/steps/registry.js";
import { documentPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import type { Sandbox } from "../../sandbox/record.js";
import { loadRunsIn, RETROSPECTIVE_COMPOSITIONS } from "../sandboxes/run-index.js";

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
