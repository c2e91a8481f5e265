import { continueIn } from "../../workflows/sandbox-runs/requests.js";
import { launch, requestOf, type StartFlags } from "../compose/start.js";
import { readOptionalTask } from "../compose/task.js";
import type { Context } from "../context.js";
import { openSandbox } from "./open.js";

export async function run(
  context: Context,
  name: string | undefined,
  words: string | undefined,
  flags: StartFlags & { review?: boolean },
): Promise<void> {
  if (words === undefined && name?.includes(" ")) return run(context, undefined, name, flags);
  const { repository, sandbox } = await openSandbox(context, name);
  const request = {
    ...requestOf(flags),
    task: await readOptionalTask(words, flags.taskFile),
    reviewFirst: flags.review,
  };
  await launch(context, repository, continueIn(repository, sandbox, request), flags);
}
