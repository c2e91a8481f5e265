import { mayHaveHooks, withHookLog } from "../../claude/hook-log.js";
import { confirmTerminalSession, terminalSession } from "../../claude/interactive.js";
import { readClaudeSettings } from "../../claude/settings/read.js";
import { withKeptStatus } from "../../claude/status-line.js";
import { halt } from "../../runs/halt.js";
import type { ActiveRun } from "../active-run.js";
import { awaitAllowance } from "./allowance.js";
import type { Assignment } from "./assignment.js";
import { ConversationFiles } from "./hook-files/attended.js";
import { withSession } from "./shielded.js";
import { trackConversation } from "./track-conversation.js";

/** Opens the real Claude Code for the person at the terminal, as a role, until they leave it. */
export async function converse(run: ActiveRun, assignment: Assignment): Promise<void> {
  const { plan } = run;
  const { role, message, step } = assignment;
  await awaitAllowance(run, assignment);
  await withSession(run, assignment, true, async ({ session, call, redact }) => {
    // In the system prompt, the task is plain text and has no size limit.
    const system = { text: `${session.system.text}\n\n${redact(message)}`, replacesBuiltIn: false };
    const opening = plan.task && !session.resume ? "Begin." : undefined;
    await confirmTerminalSession(session);
    const { effective } = await readClaudeSettings(run.repository);
    const files =
      !run.state.inPlace && mayHaveHooks(effective) ? new ConversationFiles(run, session) : undefined;
    let watched = { ...(files?.session ?? session), system };
    if ((await run.billing).extraUsage) watched = withKeptStatus(watched, effective);
    const plain = terminalSession(watched, role.name, opening);
    const terminal = files ? withHookLog(plain, session) : plain;
    try {
      const exitCode = await run.offer((person, signal) =>
        trackConversation(run, step, { call, session, files }, person.lendTerminal(terminal, signal)),
      );
      if (exitCode !== 0)
        throw halt("paused", "session-ended", `Claude Code was closed before the ${role.name} had finished.`);
      run.stage({ type: "calls-closed" });
    } finally {
      call.update({ durationMs: Date.now() - Date.parse(call.record.startedAt) });
      await files?.end();
    }
  });
}
