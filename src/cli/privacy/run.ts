import { runShielded } from "../../workflows/privacy/run.js";
import type { Context } from "../context.js";
import { describeReplacements } from "./replacements.js";

export async function run(context: Context, command: string[]) {
  const result = await runShielded(context.cwd, command, { capture: context.json });
  context.result(result, () => "");
  if (!context.json) context.note(`cst: ${describeReplacements(result.replacements)}`);
  if (!context.json && result.resume)
    context.note(`Resume it with this line; Claude Code's own would not be aliased:\n${result.resume}`);
  process.exitCode = result.exitCode;
}
