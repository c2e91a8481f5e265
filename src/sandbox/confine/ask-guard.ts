import { execaSync } from "execa";
import * as z from "zod";
import type { Session } from "../../claude/session.js";
import { packagePath } from "../../platform/paths.js";
import { parseJson, valueAt } from "../../text/json.js";

const groupsSchema = z.array(
  z.object({ hooks: z.array(z.object({ args: z.array(z.string()).default([]) })) }),
);

/** Puts a call to the session's guard as Claude Code would, so that it is logged too. Gives the refusal, if any. */
export function askGuard({ id, cwd, settings }: Session, tool: string, input: unknown): string | undefined {
  const guard = groupsSchema
    .parse(valueAt(settings, ["hooks", "PreToolUse"]))
    .flatMap(({ hooks }) => hooks)
    .find(({ args }) => args[0] === packagePath("dist/guard.cjs"));
  const call = { hook_event_name: "PreToolUse", session_id: id, cwd, tool_name: tool, tool_input: input };
  const { stdout } = execaSync(process.execPath, guard?.args, { input: JSON.stringify(call) });
  return valueAt(parseJson(stdout), ["hookSpecificOutput", "permissionDecisionReason"])?.toString();
}
