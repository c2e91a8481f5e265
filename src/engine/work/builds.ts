import { existsSync } from "node:fs";
import type { Repository } from "../../platform/repository.js";
import { likelyOutputIn } from "../../sandbox/generated.js";
import { type AuditEntry, readAudit } from "../../sandbox/guard/audit.js";
import { noteBuilds, type TimeSpan } from "../../sandbox/origin/tool-activity.js";
import { auditLogPath } from "../../sandbox/record.js";
import type { ActiveRun } from "../active-run.js";

/** Notes when a run's agents were only building or testing, so that what this made is not taken for work. */
export async function noteAgentsBuilds({ repository, state, plan }: ActiveRun): Promise<void> {
  const { name, worktree } = state.sandbox;
  // Only an unattended call counts its tools. In a conversation, a person may write a file between two commands.
  const calls = state.calls
    .filter(({ tools }) => tools.Bash)
    .map(
      ({ startedAt, durationMs }): TimeSpan => [Date.parse(startedAt), Date.parse(startedAt) + durationMs],
    );
  if (state.inPlace || calls.length === 0 || !existsSync(worktree)) return;
  const { buildSpans } = await import("../../sandbox/origin/builds.js");
  noteBuilds(worktree, buildSpans(await auditOf(repository, name), calls, plan.checks));
}

/** Those of `files` that lie where output goes and that no tool call names, as when an unknown script made them. */
export async function unnamedOutput({ repository, state }: ActiveRun, files: string[]): Promise<string[]> {
  const output = files.filter(likelyOutputIn(state.sandbox.worktree));
  if (output.length === 0) return [];
  const subjects = (await auditOf(repository, state.sandbox.name)).map(({ subject }) => subject).join("\n");
  return output.filter((file) => !subjects.includes(file));
}

async function auditOf(repository: Repository, name: string): Promise<AuditEntry[]> {
  const audit: AuditEntry[] = [];
  for await (const entry of readAudit(auditLogPath(repository, name))) audit.push(entry);
  return audit;
}
