import { loadConfig } from "../../platform/config/load.js";
import { uncommittedFiles } from "../../platform/git.js";
import { openRepository } from "../../platform/repository.js";
import { describeBase, leftOutWarning } from "../../sandbox/base.js";
import { identityOf, userSide } from "../../sandbox/record.js";
import { createSandbox } from "../../workflows/sandboxes/create.js";
import type { Context } from "../context.js";
import { interruptible } from "../interrupts.js";
import { printable, style } from "../style.js";

export async function run(context: Context, wanted: string, options: { base?: string; setup: boolean }) {
  const repository = await openRepository(context.cwd);
  const config = loadConfig(userSide(repository).root);
  await interruptible(context, "no sandbox was made", async (signal) => {
    const [sandbox, uncommitted] = await Promise.all([
      createSandbox({ ...options, repository, name: wanted, config, signal, onProgress: context.note }),
      // This only feeds a warning, so a failure of git here must not stop the sandbox from being made.
      options.base === undefined ? uncommittedFiles(repository.root).catch(() => []) : [],
    ]);
    const leftOut = leftOutWarning(uncommitted, "the sandbox");
    if (leftOut) context.warn(leftOut);
    context.result(identityOf(sandbox), ({ name, branch, worktree }) =>
      [
        `Created ${style.bold(name)} on ${branch}, from ${printable(describeBase(sandbox.base))}.`,
        printable(worktree),
        `Next: cd "$(cst sandbox path ${name})"`,
      ].join("\n"),
    );
  });
}
