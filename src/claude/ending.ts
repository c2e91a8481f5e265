import type { Supervised } from "../platform/process.js";
import { clip } from "../text/text.js";
import { isAccountError } from "./account-errors.js";
import type { ResultLine } from "./stream.js";

/** How a call to Claude Code ended. Decided from structured events alone, never from what a model wrote. */
export type CallEnding =
  | { kind: "completed"; answer: unknown; text: string }
  | { kind: "usage-limit"; resetsAt: number }
  | { kind: "budget" | "silent" | "aborted" }
  | {
      /**
       * `account`: credentials, credit or a spending limit. `model`: its name. `rate-limit` and `transient` are worth another
       * try in the same session, `session-lost` in a new one.
       */
      kind: "account" | "model" | "rate-limit" | "transient" | "session-lost" | "error";
      message: string;
    };

export interface Observed {
  result?: ResultLine;
  /** The `error` of the last assistant line. */
  apiError?: string;
  /** Epoch milliseconds, when a subscription's limit refused the last request. */
  resetsAt?: number;
  /** Whether the session began at all. */
  started: boolean;
}

export function endingOf({ result, apiError, resetsAt, started }: Observed, process: Supervised): CallEnding {
  if (result && !result.is_error)
    return { kind: "completed", answer: result.structured_output, text: result.result ?? "" };
  if (process.ended !== "exit") return { kind: process.ended === "idle" ? "silent" : "aborted" };
  const said = result?.errors?.join(" ") || result?.result || process.output.trim().slice(-500);
  const message = clip(readable(said), 500) || "Claude Code ended without a result";
  if (!result) return { kind: started ? "transient" : "error", message };

  switch (result.terminal_reason) {
    case "budget_exhausted":
      return { kind: "budget" };
    case "structured_output_retry_exhausted":
      return { kind: "completed", answer: undefined, text: "" };
    case "prompt_too_long":
      return { kind: "session-lost", message };
    case "aborted_tools":
    case "aborted_streaming":
      return { kind: "transient", message };
    case "api_error":
      if (apiError === "rate_limit" && resetsAt) return { kind: "usage-limit", resetsAt };
      if (apiError === "model_not_found") return { kind: "model", message };
      if (isAccountError(apiError, result.api_error_status, message)) return { kind: "account", message };
      if (apiError === "rate_limit") return { kind: "rate-limit", message };
      return { kind: isTransient(result, apiError) ? "transient" : "error", message };
    default:
      return { kind: /No conversation found/i.test(said) ? "session-lost" : "error", message };
  }
}

function isTransient(
  { api_error_status: status, stop_reason }: ResultLine,
  apiError: string | undefined,
): boolean {
  if (stop_reason === "refusal" || apiError === "max_output_tokens") return false;
  return !status || status >= 500 || status === 408;
}

/** Replaces an API's JSON error body with its message. */
function readable(text: string): string {
  return text
    .replace(/\{.*"message":\s*"((?:[^"\\]|\\.)*)".*\}/s, "$1")
    .replace(/\s+/g, " ")
    .trim();
}
