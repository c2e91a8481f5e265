import { readFileSync, writeSync } from "node:fs";
import { record, refusalFor, type ToolCall } from "../src/sandbox/guard/decide.js";
import type { Policy } from "../src/sandbox/guard/policy.js";
import { messageOf } from "../src/text/errors.js";
import { clip } from "../src/text/text.js";

// Claude Code runs this before every tool call. To pass, it prints nothing: an explicit "allow" would grant
// what the permission rules refuse. It exits 2, which also stops the call, unless it reaches its end.
async function guard(): Promise<string | undefined> {
  const policy: Policy = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
  const call: ToolCall = JSON.parse(readFileSync(0, "utf8"));
  const reason = await refusalFor(policy, call).catch(failure);
  await record(policy, call, reason);
  return reason;
}

function failure(error: unknown): string {
  return `cst's guard could not check this call, so it did not run: ${messageOf(error)}`;
}

process.exitCode = 2;
guard()
  .catch(failure)
  .then((reason) => {
    const hookSpecificOutput = {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: clip(reason ?? "", 2000),
    };
    if (reason) writeSync(1, JSON.stringify({ hookSpecificOutput }));
    process.exitCode = 0;
  });
