import { openRepository, type Repository } from "../../platform/repository.js";
import { archiveSkill, type StaleSkill, staleSkills } from "../../skills/stale.js";
import { CstError, refuseBlank } from "../../text/errors.js";
import { clip, firstLine, plural, someOf } from "../../text/text.js";
import { type Closed, closeHandoff } from "../../workflows/handoff/close.js";
import type { Landing } from "../../workflows/handoff/land-fix.js";
import { type CheckFlags, checksOf } from "../compose/run-flags.js";
import type { Context } from "../context.js";
import { interruptible } from "../interrupts.js";
import { askSome, askYesNo } from "../prompts.js";
import { printable } from "../style.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

interface CloseFlags extends CheckFlags {
  merge?: boolean;
  lesson?: string | false;
}

export function teardown(context: Context, flags: CloseFlags) {
  return close(context, "teardown", flags, (closed) => context.result(closed, renderClosed));
}

export function rotate(context: Context, flags: CloseFlags) {
  return close(context, "rotate", flags, async (closed, repository) => {
    const stale = staleSkills(repository).filter(({ id }) => id !== closed.skill?.id);
    const pruned = context.interactive && stale.length > 0 ? await prune(repository, stale) : [];
    const left = stale.filter(({ id }) => !pruned.includes(id));
    const ids = left.map(({ id }) => id);
    context.result({ ...closed, staleSkills: left, pruned }, () =>
      renderClosed(
        closed,
        pruned.length > 0 && `Archived ${plural(pruned.length, "skill")}: ${someOf(pruned)}`,
        ids.length > 0 &&
          `${plural(ids.length, "skill looks", "skills look")} stale (${someOf(ids, 3)}): cst skills prune`,
      ),
    );
  });
}

/** Closes the handoff, then lets `show` print the result. */
async function close(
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

function renderClosed(closed: Closed, ...more: (string | false)[]): string {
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

/** Archives the skills that the user picks, and gives their ids. */
async function prune(repository: Repository, stale: StaleSkill[]): Promise<string[]> {
  const picked = await askSome({
    message: "These skills look stale. Space picks those to archive; Enter goes on.",
    options: stale.map((skill) => ({
      value: skill,
      label: printable(`${skill.id}: ${skill.reasons.map(({ detail }) => detail).join("; ")}`),
    })),
    required: false,
    maxItems: 15,
  });
  if (!picked) return [];
  for (const skill of picked) archiveSkill(repository, skill);
  return picked.map(({ id }) => id);
}
