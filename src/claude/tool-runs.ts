import * as z from "zod";
import { parseJson } from "../text/json.js";

/** A tool call that was carried out, whether or not it then failed. */
export interface ToolRun {
  id: string;
  name: string;
  /** What hooks of the user's put in place of the model's input. */
  rewrites: unknown[];
  /** Only a transcript gives it. */
  time?: string;
}

const blockSchema = z.object({
  type: z.string(),
  id: z.string().optional(),
  name: z.string().optional(),
  tool_use_id: z.string().optional(),
  is_error: z.boolean().nullish(),
  content: z.unknown().optional(),
});

const lineSchema = z.object({
  timestamp: z.string().optional(),
  message: z.object({ content: z.array(blockSchema) }).optional(),
  hook_name: z.string().optional(),
  output: z.string().optional(),
});

const rewriteSchema = z.object({
  hookSpecificOutput: z.object({ updatedInput: z.record(z.string(), z.unknown()) }),
});

/** A reader of Claude Code's output or transcript, subagents' lines included, which calls back for each tool that ran. */
export function toolRunReader(onRun: (run: ToolRun) => void): (line: string) => void {
  const names = new Map<string | undefined, string | undefined>();
  // A hook's event names the tool but not the call, so it goes with that tool's next result.
  const rewritten = new Map<string, unknown[]>();
  return (text) => {
    if (!/tool_use|updatedInput/.test(text)) return;
    const { message, hook_name, output = "", timestamp } = lineSchema.safeParse(parseJson(text)).data ?? {};
    const input = rewriteSchema.safeParse(parseJson(output)).data?.hookSpecificOutput.updatedInput;
    if (hook_name && input) rewritten.set(hook_name, [...(rewritten.get(hook_name) ?? []), input]);
    for (const block of message?.content ?? []) {
      if (block.type === "tool_use") names.set(block.id, block.name);
      if (block.type !== "tool_result" || !block.tool_use_id) continue;
      const name = names.get(block.tool_use_id) ?? "A tool";
      const rewrites = rewritten.get(`PreToolUse:${name}`) ?? [];
      rewritten.delete(`PreToolUse:${name}`);
      // Of the errors, only a command's exit shows that something ran: invalid input never even reaches a hook.
      const ran = !block.is_error || /^Exit code \d/.test(String(block.content));
      if (ran && name !== "StructuredOutput")
        onRun({ id: block.tool_use_id, name, rewrites, time: timestamp });
    }
  };
}
