import { rmSync } from "node:fs";
import { relative } from "node:path";
import type { ClaudeSettings, Session } from "../../claude/session.js";
import { openShield, type Shield } from "../../claude/shield.js";
import { withRedactedTools } from "../../claude/tool-output.js";
import { redactorWithSettings, redactSecrets } from "../../privacy/secrets/redact.js";
import { someOf } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { type Assignment, type OpenCall, openCall } from "./assignment.js";
import { serversFile, sessionFor, toolsFor } from "./session.js";

export interface ShieldedCall {
  session: Session;
  call: OpenCall;
  /** The built-in tools of an unattended call. */
  tools: string[];
  /** For the text that cst itself sends. */
  redact(text: string): string;
  /** Brings the record's count of replacements up to date. */
  count(): void;
}

// It shows no alias, as text that looks like one would itself be escaped.
const ABOUT_STAND_INS =
  "For privacy, some names reach you as aliases (each word as zq, a number and x, in the word's own case) and secrets as CST_SECRET_ placeholders. Use them exactly as you see them, in whatever casing the code needs: they become the real text on the way back. They are not naming faults. Do not try to learn what they stand for.";
const ABOUT_PLACEHOLDERS =
  "Secrets reach you as CST_SECRET_ placeholders, which become the real text in your edits and commands.";
const ABOUT_TOOL_OUTPUT =
  "In what tools return, a redaction mark in square brackets stands for a secret. The file holds the real text: edit around it.";
const ABOUT_REDACTIONS =
  "Each redaction mark above stands for a secret that was taken out of this message only. It is no fault in the code; never copy a mark into a file.";

/** The only way to a session in a run: behind the proxy, wherever that may be used. */
export async function withSession<T>(
  run: ActiveRun,
  assignment: Assignment,
  interactive: boolean,
  work: (call: ShieldedCall) => Promise<T>,
): Promise<T> {
  const { repository, plan, state, envFiles } = run;
  const shield = await openShield({
    repository,
    config: plan.config,
    cwd: state.sandbox.worktree,
    envFiles,
    billing: await run.billing,
  });
  try {
    warnOnce(run, shield);
    const setUp = await sessionFor(run, assignment, interactive, shield);
    // With no proxy behind it, a prompt also loses the env files' settings, except those that the task is about.
    const hide = shield.obstacle ? redactorWithSettings(plan.task) : redactSecrets;
    const { call, resume } = openCall(run, assignment);
    let redacted = 0;
    const hideAndCount = (text: string) => {
      const safe = hide(text);
      redacted += safe.match(/\[redacted [^\]\n]+\]/g)?.length ?? 0;
      return safe;
    };
    const redact = (text: string) => {
      const before = redacted;
      const safe = hideAndCount(text);
      return redacted > before ? `${safe}\n\n${ABOUT_REDACTIONS}` : safe;
    };
    const count = () => {
      const { names, secrets } = shield.replacements();
      call.update({ replacements: { names, secrets: secrets + redacted } });
    };
    const about = shield.aliases ? ABOUT_STAND_INS : ABOUT_PLACEHOLDERS;
    const session: Session = {
      ...setUp,
      id: call.record.session,
      resume,
      model: assignment.model,
      system: {
        ...setUp.system,
        text: `${redact(setUp.system.text)}\n\n${shield.obstacle ? ABOUT_TOOL_OUTPUT : about}`,
      },
      settings: { ...setUp.settings, env: { ...setUp.settings.env, ...shield.env } },
    };
    // With files that it may not read, the guard refuses `grep -r` over the tree, so the role gets the search tools.
    const search = shield.denyRead.length > 0 && state.confinement !== "os" ? ["Grep", "Glob"] : [];
    const own = toolsFor(plan, assignment.role);
    const tools = own.includes("Bash") ? [...new Set([...own, ...search])] : own;
    const start = (settings: ClaudeSettings) =>
      work({ session: { ...session, settings }, call, tools, redact, count }).finally(count);
    if (!shield.obstacle) return await start(session.settings);
    return await withRedactedTools(session.settings, hideAndCount, start);
  } finally {
    rmSync(serversFile(run), { force: true });
    await shield.close();
  }
}

function warnOnce(run: ActiveRun, { denyRead, obstacle }: Shield): void {
  const files = denyRead
    .map((path) => relative(run.state.sandbox.worktree, path))
    .filter((path) => !path.startsWith("../"));
  if (files.length === 0 || run.toldOfEnvFiles) return;
  run.toldOfEnvFiles = true;
  const why = obstacle
    ? `${obstacle.cause}.\n${obstacle.remedy}`
    : "cst recognises secrets only in text files of up to 1 MB.";
  run.emit("warn", `The agent may not read ${someOf(files, 3)}, though cst's checks can: ${why}`);
}
