import prettyMs from "pretty-ms";
import type { Preview } from "../../engine/dry-run.js";
import type { StartRequest } from "../../engine/setup/new-run.js";
import type { Repository } from "../../platform/repository.js";
import { clip, formatUsd, plural } from "../../text/text.js";
import { previewRun } from "../../workflows/runs.js";
import type { Context } from "../context.js";
import { labelled, printable, style } from "../style.js";

const SHOWN_CHARACTERS = 3000;

export async function showDryRun(
  context: Context,
  repository: Repository,
  request: StartRequest,
): Promise<void> {
  context.result(await previewRun(repository, request, context.interactive), render);
}

function render({ composition, base, route, checks, protect, skills, limits, steps }: Preview): string {
  const rows = {
    Base: `${base.ref} at ${base.commit.slice(0, 7)}`,
    Route: `${route.category}/${route.intent}/${route.complexity}`,
    Checks: checks.join(" · ") || "none",
    Protected: protect.join(", "),
    Skills: skills.join(", "),
    Limits: `${plural(limits.maxIterations, "round")} · ${formatUsd(limits.maxCost)} · ${prettyMs(limits.maxTimeMs)}`,
  };
  return [
    `${style.bold("DRY RUN")}  The composition "${printable(composition)}". Nothing was changed or spent.`,
    ...labelled(rows),
    ...steps.flatMap((step, index) => [
      `\n${style.bold(`${index + 1}. ${printable(step.name)}`)}`,
      ...Object.entries({ if: step.if, runs: step.command, writes: step.produces.join(", ") }).flatMap(
        ([label, value]) => (value ? `   ${label}: ${printable(value)}` : []),
      ),
      ...step.calls.flatMap(({ role, model, tools, system, message }) => [
        printable(`   ${role} on ${model}, with ${tools.join(", ")}`),
        style.dim(quoted(`${clip(system, SHOWN_CHARACTERS)}\n\n${clip(message, SHOWN_CHARACTERS)}`)),
      ]),
    ]),
  ].join("\n");
}

function quoted(text: string): string {
  return printable(text).replace(/^/gm, "   │ ");
}
