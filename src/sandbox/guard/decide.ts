import { appendFileSync } from "node:fs";
import { redactor } from "../../privacy/secrets/replace.js";
import { credentialVariables } from "../../privacy/secrets/variables.js";
import { clip } from "../../text/text.js";
import type { AuditEntry } from "./audit.js";
import { refuseRead, refuseStandIn, refuseWrite } from "./paths.js";
import type { Policy } from "./policy.js";
import { locate } from "./shell-words.js";

/** Claude Code's input to a PreToolUse hook. */
export interface ToolCall {
  session_id: string;
  tool_use_id?: string;
  cwd: string;
  tool_name: string;
  tool_input: Record<string, unknown>;
}

const EDITORS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const SUBJECTS = ["command", "file_path", "notebook_path", "url", "query", "pattern", "path"];
const MAX_TEXT = 2000;

/** Why a tool call must not run, or undefined. Throws on a call that it cannot understand. */
export async function refusalFor(policy: Policy, call: ToolCall): Promise<string | undefined> {
  const { tool_name: tool, tool_input: input, cwd } = call;
  if (tool === "Bash") {
    // The shell parser is loaded only here, as the guard starts anew for every tool call.
    const { refuseCommand } = await import("./shell.js");
    return refuseCommand(policy, textOf(input.command), cwd);
  }
  const path = input.file_path ?? input.notebook_path ?? input.path;
  const unreadable = typeof path === "string" ? refuseRead(policy, locate(cwd, path)) : undefined;
  if (unreadable || !EDITORS.includes(tool)) return unreadable;
  const file = locate(cwd, textOf(path));
  const written = String(input.content ?? input.new_string ?? input.new_source ?? "");
  return refuseWrite(policy, file, "content", "tool") ?? refuseStandIn(file, written);
}

export async function record(policy: Policy, call: ToolCall, reason: string | undefined): Promise<void> {
  // The guard starts anew for every tool call, so it is told the files and searches for none.
  const { secrets = [] } = policy.secretFiles?.length
    ? (await import("../../privacy/secrets/env-files.js")).readSecretFiles(policy.secretFiles)
    : {};
  const redact = redactor([
    ...secrets.filter(({ credential }) => credential),
    ...credentialVariables(process.env),
  ]);
  const safe = (text: string) => clip(redact(text.slice(0, 2 * MAX_TEXT)), MAX_TEXT);
  const subject = SUBJECTS.map((key) => call.tool_input[key]).find((value) => typeof value === "string");
  const entry: AuditEntry = {
    version: 1,
    time: new Date().toISOString(),
    session: clip(call.session_id, 100),
    id: call.tool_use_id,
    tool: clip(call.tool_name, 200),
    subject: safe(subject ?? ""),
    decision: reason ? "deny" : "pass",
    reason: reason && safe(reason),
  };
  // One append, so the lines of parallel tool calls never mix.
  appendFileSync(policy.auditLog, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

function textOf(value: unknown): string {
  if (typeof value !== "string") throw new Error("the tool's input lacks its path or command");
  return value;
}
