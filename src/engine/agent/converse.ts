import { setTimeout as sleep } from "node:timers/promises";
import { mayHaveHooks, withHookLog } from "../../claude/hook-log.js";
import { confirmTerminalSession, conversationsOf, terminalSession } from "../../claude/interactive.js";
import { noSpend, type Spend } from "../../claude/prices.js";
import type { Session } from "../../claude/session.js";
import { readClaudeSettings } from "../../claude/settings/read.js";
import { tailExtraUsage, withKeptStatus } from "../../claude/status-line.js";
import { toolRunReader } from "../../claude/tool-runs.js";
import { sessionSpend } from "../../explore/ledger/session-spend.js";
import { halt } from "../../runs/halt.js";
import { readAudit } from "../../sandbox/guard/audit.js";
import { auditLogPath } from "../../sandbox/record.js";
import type { ActiveRun } from "../active-run.js";
import type { AnyStep } from "../steps/kind.js";
import { allowsExtraUsage, awaitAllowance, budgetFor, extraUsagePause, noteExtraUsage } from "./allowance.js";
import { type Assignment, OpenCall } from "./assignment.js";
import { checkAudited } from "./audited.js";
import { ConversationFiles } from "./hook-files/attended.js";
import { withSession } from "./shielded.js";

const LOOK_MS = 2000;

/** The tools that reach files, the shell or the network. Those that only steer a conversation may skip hooks. */
const REACHING = /^(Bash|Monitor|Read|Grep|Glob|Edit|Write|NotebookEdit|WebFetch|mcp__.+)$/;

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

/**
 * Records a conversation while it lasts. An interactive Claude Code reports nothing to cst, so its cost is read
 * from its transcript, its tool calls from the guard's log, and extra usage from its status line.
 */
async function trackConversation<T>(
  run: ActiveRun,
  step: AnyStep,
  { call: first, session, files }: { call: OpenCall; session: Session; files?: ConversationFiles },
  lasting: Promise<T>,
): Promise<T> {
  const { state, plan, repository } = run;
  const { record } = first;
  const over = new AbortController();
  lasting.finally(() => over.abort()).catch(() => {});
  const spentIn = (id: string) => sessionSpend(id, { prices: plan.config.prices, model: record.model });
  const earlier = state.calls.filter((call) => call !== record && call.session === record.session);
  // Each conversation has a record of its own, which leaves out what it had cost before.
  const conversations = new Map<string, { call: OpenCall; before: Spend[] }>([
    [record.session, { call: first, before: earlier.map(({ spend }) => spend) }],
  ]);
  const { tailTranscripts } = await import("../../explore/ledger/tail.js");
  const checkTools = tailTranscripts(
    toolRunReader((tool) => {
      // A resumed conversation also holds what it did before, perhaps outside cst.
      if ((tool.time ?? "") >= record.startedAt && REACHING.test(tool.name)) checkAudited(run, session, tool);
    }),
  );
  const { extraUsage } = await run.billing;
  const readStatus = tailExtraUsage(session, (info) => {
    extraUsage?.note(info, record.model, Date.now());
    noteExtraUsage(run, first);
  });
  const auditLog = auditLogPath(repository, state.sandbox.name);
  let shown = 0;
  for (let last = false; !last; ) {
    await sleep(LOOK_MS, undefined, { signal: over.signal }).catch(() => {});
    last = over.signal.aborted;
    for (const { id, resumed } of conversationsOf(session)) {
      if (conversations.has(id)) continue;
      const unspent = { spend: noSpend(), tools: {}, replacements: undefined };
      const call = new OpenCall(run, { ...record, ...unspent, session: id });
      conversations.set(id, { call, before: resumed ? [spentIn(id)] : [] });
    }
    for (const [id, { call, before }] of conversations) {
      const total = spentIn(id);
      call.noteUnpriced(total.unpricedModels);
      const spend = noSpend();
      for (const key of Object.keys(spend) as (keyof Spend)[])
        spend[key] = before.reduce((rest, earlier) => Math.max(0, rest - earlier[key]), total[key]);
      call.update({ spend });
    }
    checkTools([...conversations.keys()]);
    let seen = 0;
    for await (const { session: id, time, tool, subject } of readAudit(auditLog)) {
      const call = conversations.get(id)?.call;
      if (!call || time < record.startedAt || ++seen <= shown) continue;
      shown = seen;
      call.countTool(tool);
      run.emitTool(tool, subject);
      files?.noteTool(tool, subject);
    }
    await files?.look();
    if (extraUsage) readStatus();
    run.record();
    const { leftUsd, exhausted } = budgetFor(state, step);
    if (leftUsd <= 0 && !last) run.abort(exhausted);
    const period = extraUsage?.periodFor(record.model);
    if (period && !last && !allowsExtraUsage(run)) run.abort(extraUsagePause(period));
  }
  return lasting;
}
