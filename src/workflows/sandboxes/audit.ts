import type { Repository } from "../../platform/repository.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { type AuditEntry, readAudit } from "../../sandbox/guard/audit.js";
import { auditLogPath, type Sandbox } from "../../sandbox/record.js";

export type Audit = Awaited<ReturnType<typeof auditSandbox>>;

/** Sums up the guard's log. `entries` holds the denied calls, or with `all` every call. */
export async function auditSandbox(repository: Repository, { name }: Sandbox, all: boolean) {
  const log = auditLogPath(repository, name);
  const tools = new Map<string, { tool: string; calls: number; denied: number }>();
  const sessions = new Set<string>();
  const entries: AuditEntry[] = [];
  for await (const entry of readAudit(log)) {
    const { tool, session, decision } = entry;
    const { calls = 0, denied = 0 } = tools.get(tool) ?? {};
    tools.set(tool, { tool, calls: calls + 1, denied: denied + Number(decision === "deny") });
    sessions.add(session);
    // A log may be older than a credential, or than the guard's knowledge of it.
    if (all || decision === "deny")
      entries.push({
        ...entry,
        subject: redactSecrets(entry.subject),
        reason: entry.reason && redactSecrets(entry.reason),
      });
  }
  const rows = [...tools.values()].sort((a, b) => b.calls - a.calls);
  const total = (key: "calls" | "denied") => rows.reduce((sum, row) => sum + row[key], 0);
  const [calls, denied] = [total("calls"), total("denied")];
  return { name, log, calls, denied, sessions: sessions.size, tools: rows, entries };
}
