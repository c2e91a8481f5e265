import { openRepository, type Repository } from "../../platform/repository.js";
import { CstError, refuseBlank } from "../../text/errors.js";
import { clip, firstLine, plural } from "../../text/text.js";
import { type Closed, closeHandoff } from "../../workflows/handoff/close.js";
import type { Landing } from "../../workflows/handoff/land-fix.js";
import { type CheckFlags, checksOf } from "../compose/run-flags.js";
import type { Context } from "../context.js";
import { interruptible } from "../interrupts.js";
import { askYesNo } from "../prompts.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

export interface CloseFlags extends CheckFlags {
  merge?: boolean;
  lesson?: string | false;
}

export function teardown(context: Context, flags: CloseFlags) {
  return close(context, "teardown", flags, (closed) => context.result(closed, renderClosed));
}

/** Closes the handoff, then lets `show` print the result. */
export async function close(
  context: Context,
  event: "teardown" | "rotate",
  flags: CloseFlags,
  show: (closed: Closed, repository: Repository) => void | Promise<void>,
): Promise<void> {
  if (flags.lesson !== false) refuseBlank("--lesson", flags.lesson);
  const repository = await openRepository(context.cwd);
  const shouldLand = async ({ how, sandbox }: Landing) => {
    if (flags.merge !== undefined || !context.interactive) return flags.merge ?? false;

    const message =
      how === "merge"
        ? `Merge the fix from ${sandbox}?`
        : `Apply the fix from ${sandbox} to your working tree?`;
    const answer = await askYesNo({ message });
    if (answer !== undefined) return answer;
    const hint = `When you are ready: cst handoff ${event}`;
    throw new CstError("cancelled", "Cancelled; the handoff stays.", hint, 1);
  };
  await interruptible(context, "the handoff stays", async (signal) => {
    const [checks, { lesson }] = [checksOf(flags), flags];
    const options = { repository, signal, shouldLand, checks, lesson, onProgress: context.note };
    await show(await closeHandoff(event, options), repository);
  });
}

export function renderClosed(closed: Closed, ...more: (string | false)[]): string {
  const { archived, skill, noSkillBecause, landed, unlanded, commitMessage, seeded, pending } = closed;
  return renderHandoffProgress(
    closed,
    commitMessage && `Commit message:\n\n${commitMessage.replace(/^(?=.)/gm, "    ")}\n`,
    landed,
    unlanded && `The fix is still in the sandbox ${unlanded.sandbox}.`,
    skill && `Skill: ${skill.path}`,
    noSkillBecause && `No skill was written: ${noSkillBecause}.`,
    archivedLine(archived?.kind === "unfinished" ? "the handoff as unfinished" : "the handoff", archived),
    !seeded &&
      pending.length > 0 &&
      `It holds ${plural(pending.length, "pending issue")}. To carry on with ${pending.length === 1 ? "it" : "them"}, bring it back, then: cst handoff rotate`,
    seeded &&
      `Now in hand: ${clip(firstLine(seeded), 100)}${pending.length > 0 ? ` (${pending.length} more pending)` : ""}`,
    ...more,
  );
}
