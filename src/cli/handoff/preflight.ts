import { openRepository } from "../../platform/repository.js";
import { type Operation, preflight } from "../../workflows/handoff/preflight.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";

export async function run(context: Context, operation: Operation) {
  const result = await preflight(await openRepository(context.cwd), operation);
  const { refusal, warnings, status } = result;
  process.exitCode = refusal ? 1 : 0;
  context.result(result, () =>
    [
      ...warnings.map((warning) => `${style.yellow("!")} ${printable(warning)}`),
      refusal
        ? `${style.red("✗")} ${printable(`${refusal.message}\n${refusal.hint}`)}`
        : `${style.green("✓")} You can ${operation} at ${status}.`,
    ].join("\n"),
  );
}
