import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { usageError } from "../../text/errors.js";
import { execIn } from "../../workflows/sandboxes/exec.js";
import { type Context, createContext, output } from "../context.js";

export async function run(given: Context, words: string[]) {
  // Commander drops a `--` that comes first, and leaves everything after the first word alone.
  const unnamed = process.argv.at(-words.length - 1) === "--";
  const query = unnamed ? undefined : words[0];
  const rest = unnamed ? ["--", ...words] : words.slice(1);
  const start = rest.findIndex((word) => word !== "--json" && word !== "--non-interactive");
  const [program, ...args] = start < 0 ? [] : rest.slice(rest[start] === "--" ? start + 1 : start);
  if (!program)
    throw usageError("The command to run is missing.", "For example: cst sandbox exec login -- npm test");
  const context = rest.slice(0, start).includes("--json") ? createContext({ json: true }, []) : given;

  const repository = await openRepository(context.cwd);
  const capture = context.json || output.isBlanked;
  const executed = await execIn(repository, findNamedSandbox(repository, query), program, args, capture);
  if (capture && !context.json) {
    process.stdout.write(executed.stdout ?? "");
    process.stderr.write(executed.stderr ?? "");
  }
  if (executed.problem) context.note(executed.problem);
  process.exitCode = executed.exitCode;
  context.result(executed, () => "");
}
