import { openRepository, type Repository } from "../../platform/repository.js";
import { findSandbox, sandboxName } from "../../sandbox/find.js";
import { currentSandbox, type Sandbox, sandboxNames, userSide } from "../../sandbox/record.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { continueIn } from "../../workflows/sandbox-runs/requests.js";
import { launch, requestOf, type StartFlags } from "../compose/start.js";
import { readOptionalTask } from "../compose/task.js";
import type { Context } from "../context.js";

export async function run(
  context: Context,
  name: string | undefined,
  words: string | undefined,
  flags: StartFlags,
): Promise<void> {
  // A lone argument with a space in it is a task.
  if (words === undefined && name?.includes(" ")) return run(context, undefined, name, flags);
  const opened = await openRepository(context.cwd);
  const role = flags.role ?? (flags.idea === undefined ? "pair" : undefined);
  const fresh = {
    ...requestOf({ ...flags, role, name }),
    task: await readOptionalTask(words, flags.taskFile),
  };
  const sandbox = flags.skipSandbox ? undefined : existingSandbox(opened, name);
  if (sandbox && flags.base !== undefined)
    throw new CstError(
      "usage",
      `The sandbox ${sandbox.name} already has a base.`,
      "Leave out --base, or choose a new name.",
    );
  const repository = sandbox ? userSide(opened) : opened;
  const request = sandbox ? continueIn(repository, sandbox, fresh) : fresh;
  if (!(context.interactive && !flags.detach) && !(role === "pair" ? fresh.task : request.task)) {
    throw new CstError(
      "task-empty",
      "Without a terminal, the role needs a task.",
      `Give one: cst sandbox start ${name ?? "<name>"} "<task>"`,
    );
  }
  // Someone who only opens a sandbox has not asked for its old task to be done again.
  await launch(context, repository, role === "pair" ? { ...request, task: fresh.task } : request, flags);
}

/** The sandbox to open; undefined when one is to be made. */
function existingSandbox(repository: Repository, name: string | undefined): Sandbox | undefined {
  if (name === undefined) return currentSandbox(repository);
  const wanted = sandboxName(name) || name;
  const similar = sandboxNames(repository).filter((other) => other.startsWith(wanted));
  if (similar.includes(wanted)) return findSandbox(repository, name);
  if (similar.length === 0) return undefined;
  // This command both opens and creates, so a prefix could put new work on another task's branch.
  throw new CstError(
    "usage",
    `There is no sandbox ${wanted}, but there is ${someOf(similar, 3)}.`,
    `Give the whole name, or make the new one first: cst sandbox create ${wanted}`,
  );
}
