import { appendFileSync } from "node:fs";
import { EDITING_TOOLS } from "../../claude/tool-names.js";
import { redactor } from "../../privacy/secrets/replace.js";
import { beginningOf, beginningsIn } from "../../privacy/secrets/values.js";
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
  if (unreadable || !EDITING_TOOLS.includes(tool)) return unreadable;
  const file = locate(cwd, textOf(path));
  const written = String(input.content ?? input.new_string ?? input.new_source ?? "");
  return refuseWrite(policy, file, "content", "tool") ?? refuseStandIn(file, written);
}

export async function record(policy: Policy, call: ToolCall, reason: string | undefined): Promise<void> {
  const subject =
    SUBJECTS.map((key) => call.tool_input[key]).find((value) => typeof value === "string") ?? "";
  const start = (text = "") => text.slice(0, 2 * MAX_TEXT);
  const inFiles = await credentialsToLookFor(policy, start(subject) + start(reason));
  const redact = redactor([...inFiles, ...credentialVariables(process.env)]);
  const safe = (text: string) => clip(redact(start(text)), MAX_TEXT);
  const entry: AuditEntry = {
    version: 1,
    time: new Date().toISOString(),
    session: clip(call.session_id, 100),
    id: call.tool_use_id,
    tool: clip(call.tool_name, 200),
    subject: safe(subject),
    decision: reason ? "deny" : "pass",
    reason: reason && safe(reason),
  };
  // One append, so the lines of parallel tool calls never mix.
  appendFileSync(policy.auditLog, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

/** The guard starts anew for every tool call, so it is told the files, and reads only those that may bear on `text`. */
async function credentialsToLookFor({ secretFiles = [], otherSecretFiles = {} }: Policy, text: string) {
  const inText = beginningsIn(text);
  const likely = Object.entries(otherSecretFiles).filter(([, each]) => each.some((hash) => inText.has(hash)));
  if (secretFiles.length + likely.length === 0) return [];
  const { readSecretFiles } = await import("../../privacy/secrets/env-files.js");
  const others = likely.flatMap(([path, beginnings]) =>
    readSecretFiles([path]).secrets.filter(({ value }) => beginnings.includes(beginningOf(value))),
  );
  return [...readSecretFiles(secretFiles).secrets, ...others].filter(({ credential }) => credential);
}

function textOf(value: unknown): string {
  if (typeof value !== "string") throw new Error("the tool's input lacks its path or command");
  return value;
}
