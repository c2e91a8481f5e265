import { openRepository, type Repository } from "../../platform/repository.js";
import { findSandbox, sandboxName } from "../../sandbox/find.js";
import { currentSandbox, type Sandbox, sandboxNames, userSide } from "../../sandbox/record.js";
import { CstError, usageError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { continueIn, withImplementation } from "../../workflows/sandbox-runs/requests.js";
import { type RunFlags, runOptions } from "../compose/run-flags.js";
import { launch, requestOf, type StartFlags } from "../compose/start.js";
import { readOptionalTask } from "../compose/task.js";
import type { Context } from "../context.js";
import { openSandbox } from "./open.js";

type Argument = string | undefined;

export async function start(
  context: Context,
  name: Argument,
  words: Argument,
  flags: StartFlags,
): Promise<void> {
  // A lone argument with a space in it is a task.
  if (words === undefined && name?.includes(" ")) return start(context, undefined, name, flags);
  const opened = await openRepository(context.cwd);
  const role = flags.role ?? (flags.idea === undefined ? "pair" : undefined);
  const asked = requestOf({ ...flags, role, name });
  const fresh = { ...asked, task: await readOptionalTask(words, flags.taskFile) };
  const sandbox = flags.skipSandbox ? undefined : existingSandbox(opened, name);
  if (sandbox && flags.base !== undefined)
    throw usageError(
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
  throw usageError(
    `There is no sandbox ${wanted}, but there is ${someOf(similar, 3)}.`,
    `Give the whole name, or make the new one first: cst sandbox create ${wanted}`,
  );
}

export async function ralph(
  context: Context,
  name: Argument,
  words: Argument,
  flags: StartFlags & { review?: boolean },
): Promise<void> {
  if (words === undefined && name?.includes(" ")) return ralph(context, undefined, name, flags);
  const { repository, sandbox } = await openSandbox(context, name);
  const asked = { ...requestOf(flags), reviewFirst: flags.review };
  const request = { ...asked, task: await readOptionalTask(words, flags.taskFile) };
  await launch(context, repository, continueIn(repository, sandbox, request), flags);
}

export async function distill(context: Context, name: Argument, flags: RunFlags & { fromImpl?: boolean }) {
  const { repository, sandbox } = await openSandbox(context, name);
  const composition = flags.fromImpl ? "distill-impl" : "distill";
  const request = continueIn(repository, sandbox, { ...runOptions(flags), composition, task: "" });
  const whole = flags.fromImpl ? await withImplementation(repository, sandbox, request) : request;
  await launch(context, repository, whole, {});
}
