import { isDeepStrictEqual } from "node:util";
import { checksInForce } from "../../ecosystems/detect.js";
import { lastAuthor, stepsThatAre } from "../../engine/next-action.js";
import type { Plan } from "../../engine/plan/plan.js";
import { planSteps } from "../../engine/plan/steps.js";
import { configuredLimits } from "../../engine/setup/new-run.js";
import { publishes, verifies } from "../../engine/steps/registry.js";
import { succeeded } from "../../evidence/outcome.js";
import { pendingStep } from "../../runs/changes.js";
import type { Ending, Run } from "../../runs/schema.js";
import { CstError, orFailure } from "../../text/errors.js";
import { clip } from "../../text/text.js";
import type { UnpackedRun } from "./unpack.js";

/** Refuses a file that would have cst run anything that a run started here would not. */
export function refuseForeign(root: string, { run, plan, isBaseKnown }: UnpackedRun, { config }: Plan): void {
  const planned = orFailure(() =>
    planSteps(root, { composition: run.composition, pr: plan.steps.some(publishes) }),
  );
  const own = planned instanceof CstError ? undefined : planned;
  const same = (a: unknown, b: unknown) => isDeepStrictEqual(a, JSON.parse(JSON.stringify(b ?? null)));
  const shown = (value: unknown) => JSON.stringify(value);
  const foreign = [
    ...(same(plan.checks, checksInForce(root, config).checks) ? [] : [`checks: ${shown(plan.checks)}`]),
    ...(same(plan.steps, own?.steps) ? [] : plan.steps.map((step) => `step: ${shown(step)}`)),
    ...Object.entries(plan.roles).flatMap(([name, role]) =>
      same(role, own?.roles[name]) ? [] : `role: ${shown({ ...role, prompt: clip(role.prompt, 200) })}`,
    ),
    ...plan.protect.flatMap((pattern) =>
      pattern.trim().startsWith("!") ? `unprotects: ${shown(pattern)}` : [],
    ),
    ...(isBaseKnown ? [] : [`base: ${run.base.commit.slice(0, 12)}, a commit that only the file has`]),
  ];
  if (foreign.length === 0 && own) return;
  throw new CstError(
    "file-untrusted",
    `The saved run ${run.id} differs from what this repository would run:\n${foreign.map((line) => `  ${line}`).join("\n")}`,
    "If you know where the file comes from and agree with these, add --trust.",
  );
}

/** Drops whatever a file could claim to get a success, a push or a larger bill. The work itself stays. */
export function withoutClaims(run: Run, plan: Plan): Run {
  const unchecked = {
    verification: undefined,
    review: undefined,
    result: undefined,
    commit: undefined,
    tree: undefined,
  };
  const rounds = run.rounds.map((round) =>
    round.result && round.result !== "approved" ? round : { ...round, ...unchecked },
  );
  const begun = stepsThatAre(plan, run, "running", "done");
  const [verifying, author = -1] = [begun.findLast(verifies)?.index, lastAuthor(begun)?.index];
  const steps = run.steps.map((step, index): Run["steps"][number] => {
    if (index > author || step.status === "skipped") return pendingStep(step);
    return { ...step, status: index === verifying ? "running" : step.status, unhandled: undefined };
  });
  const loaded: Ending = { outcome: "paused", code: "loaded", reason: "The run was loaded from a file." };
  const { outcome, code, reason } = run.ending ?? loaded;
  const isJudged = succeeded(outcome) || code === "tests-changed" || code === "approval";
  return {
    ...run,
    rounds,
    steps,
    allowTestChanges: [],
    acceptedTestChanges: [],
    ignoredFindings: [],
    limits: configuredLimits(plan.config),
    liftedStepLimits: [],
    model: undefined,
    publish: "never",
    pullRequest: undefined,
    batchTask: undefined,
    ending: isJudged
      ? { ...loaded, reason: "The run was loaded from a file; its work is yet to be judged here." }
      : { outcome, code, reason },
  };
}
