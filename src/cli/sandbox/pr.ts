import { existsSync } from "node:fs";
import { openRepository } from "../../platform/repository.js";
import { findNamedSandbox } from "../../sandbox/find.js";
import { handMade } from "../../sandbox/generated.js";
import { userSide } from "../../sandbox/record.js";
import { describeFiles } from "../../sandbox/rescue.js";
import { uncommittedIn } from "../../sandbox/uncommitted.js";
import { refuseBlank } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import type { Draft } from "../../workflows/publish/draft.js";
import { publishSandbox, type SandboxPublishing } from "../../workflows/publish/sandbox.js";
import { publishQuestion, renderDraft } from "../compose/pr-preview.js";
import type { Context } from "../context.js";
import { interruptible } from "../interrupts.js";
import { askYesNo } from "../prompts.js";
import { printable } from "../style.js";

type Flags = Omit<SandboxPublishing, "signal" | "confirm"> & { dryRun?: boolean };

export async function run(context: Context, query: string | undefined, flags: Flags) {
  refuseBlank("--title", flags.title);
  refuseBlank("--target", flags.target);
  const opened = await openRepository(context.cwd);
  const sandbox = findNamedSandbox(opened, query);
  if (existsSync(sandbox.worktree)) {
    const { files, others } = await uncommittedIn(sandbox.worktree);
    const ignored = handMade(sandbox.worktree, others, userSide(opened).root);
    if (files.length > 0) context.warn(`Left out, uncommitted: ${someOf(files)}`);
    if (ignored.length > 0) context.warn(`Left out, ignored: ${describeFiles(ignored)}`);
  }

  await interruptible(context, "run the same command to finish", async (signal) => {
    const { draft, published } = await publishSandbox(userSide(opened), sandbox, {
      ...flags,
      signal,
      confirm: async (shown) => !flags.dryRun && (!context.interactive || ask(shown, signal)),
    });
    const { title, body, commit } = draft;
    const { url = null, number = null, created = false } = published ?? {};
    const { branch, target } = published ?? draft;
    const result = { pushed: Boolean(published), url, number, created, branch, target, commit, title, body };
    context.result(result, () => {
      if (published) return printable(`${created ? "Opened the draft" : "Updated"} ${url}`);
      return `${flags.dryRun ? `${renderDraft(draft)}\n\n` : ""}Nothing was pushed.`;
    });
  });
}

async function ask(draft: Draft, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(`\n${renderDraft(draft)}\n\n`);
  return (await askYesNo({ message: `Shall cst ${publishQuestion(draft)}?`, signal })) ?? false;
}
