import type * as z from "zod";
import type { CallEvent } from "../../claude/call.js";
import type { CallEnding } from "../../claude/ending.js";
import type { Session } from "../../claude/session.js";
import { redactSecrets, redactStrings } from "../../privacy/secrets/redact.js";
import { attributedNote } from "../../runs/note.js";
import { denialHint } from "../../sandbox/confine/denial.js";
import { NOT_CONFINED } from "../../sandbox/confine/shell-prelude.js";
import { clip } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import type { Assignment, OpenCall } from "./assignment.js";
import { checkAudited, refuseUnguarded, sandboxOpen } from "./audited.js";
import { CallCosts } from "./call-costs.js";
import { callWithoutHookFiles } from "./hook-files/watch.js";
import { withSession } from "./shielded.js";

const CONTINUE = "You were interrupted. Your edits so far are in place. Go on from where you stopped.";

/** One unattended call to Claude Code. It is `held` when cst stopped it before a reply that it may not buy. */
export async function attempt(
  run: ActiveRun,
  assignment: Assignment,
  answerSchema: z.ZodType,
  budgetUsd: number,
): Promise<CallEnding | { kind: "held" }> {
  const { state, plan } = run;
  const { extraUsage } = await run.billing;
  return withSession(run, assignment, false, async ({ session, call, tools, redact, count }) => {
    run.record();
    const costs = new CallCosts(run, assignment, call, extraUsage);
    const ending = await callWithoutHookFiles(run, assignment.role, {
      ...session,
      message: redact(
        session.resume
          ? [CONTINUE, attributedNote(state.note, "The user adds")].filter(Boolean).join("\n\n")
          : assignment.message,
      ),
      tools,
      answerSchema,
      // Claude Code does not know the user's prices, so with those it could stop too soon.
      budgetUsd: Object.keys(plan.config.prices).length > 0 ? undefined : budgetUsd,
      idleMs: state.limits.idleMs,
      signal: AbortSignal.any([run.signal, costs.signal]),
      onLine(line) {
        count();
        costs.add(line);
      },
      onEvent: (event) => observe(run, session, call, event),
    }).finally(() => costs.close());
    // A tool may have run unguarded so late that the call finished before it could be aborted.
    refuseUnguarded(state);
    if (ending.kind === "aborted" && !run.signal.aborted) return { kind: "held" };
    // What a model says goes on into commits, receipts and pull requests.
    return redactStrings(ending);
  });
}

function observe(run: ActiveRun, session: Session, call: OpenCall, event: CallEvent): void {
  const { round } = call.record;
  switch (event.type) {
    case "text":
      run.emit("say", event.text, round);
      return;
    case "tool": {
      call.countTool(event.name);
      const { command, file_path, pattern, url, description } = event.input;
      const subject = String(command ?? file_path ?? pattern ?? url ?? description ?? "");
      run.emitTool(event.name, subject, round);
      return;
    }
    case "tool-ran":
      checkAudited(run, session, event.tool);
      return;
    case "tool-error": {
      if (event.text.split("\n").includes(NOT_CONFINED)) run.abort(sandboxOpen());
      // Without this, a refused call would read as one that ran.
      const refusal = /^PreToolUse:\S+ hook error: (.+?\.)(?: |$)/m.exec(event.text)?.[1];
      const warning = refusal ? `Refused: ${clip(redactSecrets(refusal), 300)}` : denialHint(event.text);
      if (warning) run.emit("warn", warning, round);
      return;
    }
    case "retry":
      run.emit(
        "warn",
        `The API ${event.status ? `answered ${event.status}` : "could not be reached"}; Claude Code is trying again.`,
        round,
      );
  }
}
