import { checksInForce } from "../../ecosystems/detect.js";
import { judges, loadPlan, type Plan } from "../../engine/plan/plan.js";
import { documentPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import type { Sandbox } from "../../sandbox/record.js";
import { LOOKING_BACK, loadRunsIn } from "../sandboxes/runs.js";

/** What a sandbox was for, and how its work has been judged. Its runs come newest first. */
export function historyOf(repository: Repository, sandbox: Sandbox) {
  const runs = loadRunsIn(repository, sandbox).filter(
    ({ composition }) => !LOOKING_BACK.includes(composition),
  );
  const plans = runs.map(({ id }) => loadPlan(repository, id));
  const judged = plans.find(judges);
  return {
    runs,
    task:
      plans.find(({ task }) => task)?.task ??
      readText(documentPath(sandbox.worktree, "feature-request.md"))?.trim(),
    checks: judged && chosenChecks(repository, judged),
    protect: judged?.protect,
  };
}

/** Those that were given by flag. The project's own may have changed since, and having run without any is no precedent. */
function chosenChecks({ root }: Repository, { checks, config }: Plan): string[] | undefined {
  const usual = checksInForce(root, config).checks;
  return checks.length === 0 || checks.join("\0") === usual.join("\0") ? undefined : checks;
}
