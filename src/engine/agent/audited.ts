import type { Session } from "../../claude/session.js";
import { askGuard } from "../../claude/settings/confine.js";
import type { ToolRun } from "../../claude/tool-runs.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { type Halt, halt } from "../../runs/halt.js";
import type { Run } from "../../runs/schema.js";
import { isAudited } from "../../sandbox/guard/audit.js";
import { auditLogPath } from "../../sandbox/record.js";
import type { ActiveRun } from "../active-run.js";

/** Ends the run if a tool ran that the guard did not see, or that a hook changed into what the guard refuses. */
export function checkAudited(run: ActiveRun, session: Session, { id, name, rewrites }: ToolRun): void {
  if (!isAudited(auditLogPath(run.repository, run.state.sandbox.name), id)) {
    stopUnguarded(run, `${name} ran without cst's guard: the audit log has no line for it.`);
    return;
  }
  // Hooks run side by side, so the guard has seen only the model's own input.
  for (const input of rewrites) {
    const refusal = askGuard(session, name, input);
    if (refusal)
      stopUnguarded(
        run,
        `A PreToolUse hook of yours rewrote a ${name} call into one that the guard refuses. ${refusal}`,
      );
  }
}

/** Saved at once, so that even a run that is killed now can never be resumed. */
function stopUnguarded(run: ActiveRun, reason: string): void {
  const first = run.state.unguarded ?? redactSecrets(reason);
  run.record({ type: "updated", fields: { unguarded: first } });
  run.abort(unguarded(first));
}

export function refuseUnguarded({ unguarded: reason }: Run): void {
  if (reason) throw unguarded(reason);
}

/** For a command that the tripwire ended before it could start. */
export function sandboxOpen(): Halt {
  return halt(
    "failed",
    "sandbox-open",
    "Claude Code's sandbox lets commands write outside the tree, so cst ran none.",
    {
      hint: "Unset any CLAUDE_CODE_ variable that you do not need, update Claude Code and cst, then resume.",
    },
  );
}

function unguarded(reason: string): Halt {
  return halt("failed", "unguarded", reason, {
    hint: "This run cannot go on. Look over your checkout and the sandbox, run cst doctor, and start a new run.",
  });
}
