import { quote } from "shlex";
import { succeeded } from "../../evidence/outcome.js";
import { openRepository } from "../../platform/repository.js";
import { findSandbox } from "../../sandbox/find.js";
import { clip, firstLine, formatUsd, plural, someLines, someOf } from "../../text/text.js";
import { type Status, sandboxStatus } from "../../workflows/sandboxes/status.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { labelled, printable, style } from "../style.js";
import { paintState } from "./state.js";

const MOST_LINES = 10;

export async function run(context: Context, query: string | undefined) {
  const repository = await openRepository(context.cwd);
  context.result(await sandboxStatus(repository, findSandbox(repository, query)), render);
}

function render(status: Status): string {
  const { name, state, ahead, behind, against, mergedInto, uncommitted, commits, files, lastRun, runs } =
    status;
  const position = `${ahead} ahead of ${against}, ${behind} behind${mergedInto ? `; merged into ${mergedInto}` : ""}`;
  const facts = {
    Folder: status.worktree,
    Branch: `${status.branch}: ${status.commit ? position : "gone"}`,
    Made: `${age(status.createdAt)} ago`,
    Problem: status.problem,
    Dirty: someOf(uncommitted),
    Cost: runs.length > 0 && `${formatUsd(status.costUsd)} in ${plural(runs.length, "run")}`,
    "Last run":
      lastRun &&
      `${lastRun.run}: ${lastRun.reason}${state === "changed" ? " The branch has moved since." : ""}`,
  };
  const size = (file: Status["files"][number]) =>
    file.insertions === null ? "binary" : `+${file.insertions} -${file.deletions}`;
  const lists = {
    Commits: commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`),
    "Changed files": files.map((file) => `${file.path}  ${size(file)}`),
    "Last in the log": status.events.map(({ text }) => clip(firstLine(text), 100)),
  };
  return [
    `${style.bold(name)}  ${paintState(state, state)}`,
    ...labelled(facts, { width: 9 }),
    ...Object.entries(lists).flatMap(([title, lines]) => section(title, lines)),
    "",
    `Next: ${nextStep(status)}`,
  ].join("\n");
}

function section(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];

  return ["", style.bold(title), ...someLines(lines, MOST_LINES).map((line) => `  ${printable(line)}`)];
}

function nextStep({ name, state, merged, dirty, ahead, lastRun, worktree }: Status): string {
  if (state === "broken") return `git worktree repair ${quote(worktree)}`;
  if (state === "removing" || (merged && !dirty)) return `cst sandbox remove ${name}`;
  if (lastRun && !succeeded(lastRun.outcome)) return lastRun.next;
  if (dirty || ahead > 0) return `cst sandbox merge ${name}${dirty ? " --commit" : ""}`;
  return state === "missing" || state === "unfinished"
    ? `cst sandbox remove ${name}`
    : `cd "$(cst sandbox path ${name})"`;
}
