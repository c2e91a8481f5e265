import { PassThrough } from "node:stream";
import * as z from "zod";
import { supervise } from "../platform/process.js";
import { isAccountError } from "./account-errors.js";
import { type CallEnding, endingOf, type Observed } from "./ending.js";
import { findClaude } from "./program.js";
import { type Session, sessionArguments, sessionEnvironment } from "./session.js";
import { confirmSettings } from "./settings/confirm.js";
import { ASK_FOR_REPORT, reportReader, STREAM_FLAGS } from "./settings/report.js";
import { parseStreamLine, type StreamLine } from "./stream.js";
import { type ToolRun, toolRunReader } from "./tool-runs.js";

export type CallEvent =
  | { type: "text"; text: string }
  | { type: "tool"; name: string; input: Record<string, unknown> }
  | { type: "tool-error"; text: string }
  | { type: "tool-ran"; tool: ToolRun }
  | { type: "retry"; status: number | undefined }
  /** One of the hooks began or ended, at this time. */
  | { type: "hook"; id: string; name: string; running: boolean; at: number }
  /** The work is over, and Claude Code is about to exit. */
  | { type: "closing"; at: number };

export interface ClaudeCall extends Session {
  message: string;
  /** The built-in tools that the model is offered. */
  tools: string[];
  answerSchema: z.ZodType;
  /** Claude Code's own limit, at its own prices. */
  budgetUsd?: number;
  idleMs: number;
  signal: AbortSignal;
  onEvent(event: CallEvent): void;
  /** Gets every line, before the events that it gives. */
  onLine?(line: StreamLine): void;
}

/** How long Claude Code may stay after its result, for the user's own hooks, before it is ended. */
const LINGER_MS = 5000;

/** One unattended turn of Claude Code, from a message to a structured answer. */
export async function callClaude(call: ClaudeCall): Promise<CallEnding> {
  const observed: Observed = { started: false };
  const cutShort = new AbortController();
  let linger: NodeJS.Timeout | undefined;
  let refusal: string | undefined;

  const observe = (line: StreamLine) => {
    call.onLine?.(line);
    switch (line.type) {
      case "assistant":
        observed.apiError = line.error;
        for (const { type, text, name, input = {} } of line.error ? [] : line.message.content) {
          if (type === "text" && text) call.onEvent({ type, text });
          if (type === "tool_use" && name && name !== "StructuredOutput")
            call.onEvent({ type: "tool", name, input });
        }
        return;
      case "user":
        for (const { is_error, content } of line.message.content) {
          if (is_error && content) call.onEvent({ type: "tool-error", text: content });
        }
        return;
      case "rate_limit_event": {
        const { status, resetsAt, isUsingOverage } = line.rate_limit_info;
        observed.resetsAt =
          status === "rejected" && !isUsingOverage && resetsAt ? resetsAt * 1000 : undefined;
        return;
      }
      case "system":
        observed.started ||= line.subtype === "init";
        if (line.subtype === "hook_started" || line.subtype === "hook_response") {
          const { hook_id: id = "", hook_name: name = "", written_at } = line;
          const at = written_at ? Date.parse(written_at) : Date.now();
          call.onEvent({ type: "hook", id, name, running: line.subtype === "hook_started", at });
        }
        if (line.subtype !== "api_retry") return;
        if (!isAccountError(line.error, line.error_status))
          call.onEvent({ type: "retry", status: line.error_status ?? undefined });
        // Claude Code would retry refused credentials for minutes. Its first retry may be a token refresh.
        else if (line.error_status && (line.attempt ?? 0) > 1) {
          refusal = `The API refused the credentials (${line.error_status}).`;
          cutShort.abort();
        }
        return;
      case "result":
        observed.result = line;
        call.onEvent({ type: "closing", at: line.written_at ? Date.parse(line.written_at) : Date.now() });
        linger ??= setTimeout(() => cutShort.abort(), LINGER_MS);
    }
  };

  // The message is sent only once this very process has said that it is confined.
  const input = new PassThrough();
  input.write(ASK_FOR_REPORT);
  const readReport = reportReader((report) => {
    confirmSettings(report, call.settings);
    input.end(userMessage(call.message));
  });
  const readTools = toolRunReader((tool) => call.onEvent({ type: "tool-ran", tool }));

  const ran = await supervise([findClaude(), ...callArguments(call)], {
    cwd: call.cwd,
    env: sessionEnvironment(call),
    input,
    signal: AbortSignal.any([call.signal, cutShort.signal]),
    idleMs: call.idleMs,
    stderrOnly: true,
    onLine(text) {
      readReport(text);
      readTools(text);
      const line = parseStreamLine(text);
      if (line) observe(line);
    },
  }).finally(() => clearTimeout(linger));
  if (refusal) return { kind: "account", message: refusal };
  return endingOf(
    observed,
    cutShort.signal.aborted && !call.signal.aborted ? { ...ran, ended: "exit" } : ran,
  );
}

function callArguments(call: ClaudeCall): string[] {
  const { $schema, ...schema } = z.toJSONSchema(call.answerSchema, { target: "draft-7", io: "input" });
  return [
    ...STREAM_FLAGS,
    // Only these lines count a response's output, hidden thinking included, before the call has ended.
    "--include-partial-messages",
    "--include-hook-events",
    ...["--permission-mode", "dontAsk", "--strict-mcp-config", `--tools=${call.tools.join(",")}`],
    ...["--json-schema", JSON.stringify(schema)],
    ...(call.budgetUsd === undefined ? [] : ["--max-budget-usd", String(call.budgetUsd)]),
    ...sessionArguments(call),
  ];
}

/**
 * Claude Code runs a leading `/command` and inlines any `@path` in the last block of a message, and only
 * there. With fixed text last, the task and the diff reach the model exactly as they are.
 */
function userMessage(text: string): string {
  const content = [text, "Begin."].map((part) => ({ type: "text", text: part }));
  return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
}
