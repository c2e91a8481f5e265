import { continueIn, withImplementation } from "../../workflows/sandbox-runs/requests.js";
import { type RunFlags, runOptions } from "../compose/run-flags.js";
import { launch } from "../compose/start.js";
import type { Context } from "../context.js";
import { openSandbox } from "./open.js";

export async function run(
  context: Context,
  name: string | undefined,
  flags: RunFlags & { fromImpl?: boolean },
): Promise<void> {
  const { repository, sandbox } = await openSandbox(context, name);
  const composition = flags.fromImpl ? "distill-impl" : "distill";
  const request = continueIn(repository, sandbox, { ...runOptions(flags), composition, task: "" });
  await launch(
    context,
    repository,
    flags.fromImpl ? await withImplementation(repository, sandbox, request) : request,
    {},
  );
}
