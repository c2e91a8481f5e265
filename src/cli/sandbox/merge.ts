import { EXIT_CODES } from "../../evidence/outcome.js";
import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { describeCommit } from "../../sandbox/history.js";
import { describeFiles } from "../../sandbox/rescue.js";
import { someOf } from "../../text/text.js";
import { type Merge, type MergeOptions, mergeSandbox } from "../../workflows/land/merge.js";
import type { Context } from "../context.js";
import { outputLines, rowLines } from "../evidence.js";
import { interruptible } from "../interrupts.js";
import { printable, style } from "../style.js";
import { renderRemoval } from "./removal.js";

interface Options extends Omit<MergeOptions, "repository" | "sandbox"> {
  check?: string[] | false;
  commit?: boolean;
  leaveUncommitted?: boolean;
}

export async function run(context: Context, query: string | undefined, options: Options) {
  const repository = await openRepository(context.cwd);
  const sandbox = findNamedSandbox(repository, query);
  const { check, commit, leaveUncommitted } = options;
  await interruptible(context, "nothing was merged", async (signal) => {
    const merge = await mergeSandbox({
      ...options,
      repository,
      sandbox,
      signal,
      onProgress: context.note,
      checks: check === false ? [] : check,
      uncommitted: commit ? "commit" : leaveUncommitted ? "leave" : undefined,
    });
    process.exitCode = merge.outcome === "merged" ? 0 : EXIT_CODES[merge.outcome];
    context.result(merge, () => render(merge, context.cwd));
  });
}

function render(merge: Merge, cwd: string): string {
  const { outcome, reason, hint, how, before, commit, rows, checkout, leftOut, removal, keptBecause } = merge;
  const inherited = merge.leftOutCommits.map(({ commit, subject }) =>
    describeCommit({ id: commit, subject }),
  );
  const paint = { merged: style.green, failed: style.red, blocked: style.yellow }[outcome];
  const moved = commit ? style.dim(` (${how}, ${before.slice(0, 7)}..${commit.slice(0, 7)})`) : "";
  return [
    ...outputLines(rows),
    outcome === "merged"
      ? `${paint(printable(reason))}${moved}`
      : `${paint.bold(outcome)}: ${printable(reason)} Nothing was merged.`,
    ...rowLines(rows).map((line) => `  ${line}`),
    checkout && printable(`Updated ${checkout}`),
    leftOut.length > 0 && printable(`Left out, uncommitted: ${someOf(leftOut)}`),
    !removal &&
      merge.leftOutIgnored.length > 0 &&
      printable(`Left out, ignored: ${describeFiles(merge.leftOutIgnored)}`),
    inherited.length > 0 && printable(`Left out, as not the sandbox's own work: ${someOf(inherited)}`),
    removal && renderRemoval(removal, cwd),
    keptBecause && printable(`Kept: ${keptBecause}`),
    hint && printable(hint),
  ]
    .filter((line) => typeof line === "string")
    .join("\n");
}
