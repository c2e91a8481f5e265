import { openRepository } from "../../platform/repository.js";
import { type SetupRequest, setupHandoff } from "../../workflows/handoff/setup.js";
import type { Context } from "../context.js";
import { askText } from "../prompts.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

type Flags = Partial<Omit<SetupRequest, "cwd">>;

export async function run(context: Context, flags: Flags) {
  const repository = await openRepository(context.cwd);
  const given = flags.bug === undefined && context.interactive ? await interview(flags) : flags;
  if (!given) {
    process.exitCode = 130;
    return;
  }
  const made = await setupHandoff(repository, { ...given, bug: given.bug ?? "", cwd: context.cwd });
  for (const path of made.missing) context.warn(`${path} does not exist yet.`);
  context.result(made, () =>
    renderHandoffProgress(made, archivedLine("the earlier handoff", made.archived), `Wrote ${made.path}`),
  );
}

/** Undefined when the user cancels. */
async function interview(flags: Flags): Promise<Flags | undefined> {
  const ask = (message: string, required = false) =>
    askText({
      message,
      placeholder: required ? undefined : "Enter skips",
      validate: (value) => (required && !value?.trim() ? "Say it in a sentence." : undefined),
    });
  const bug = await ask("What goes wrong?", true);
  if (bug === undefined) return undefined;
  const expected = flags.expected ?? (await ask("What should happen?"));
  if (expected === undefined) return undefined;
  const files = flags.files ?? (await ask("Which files are in play? Part them with commas."));
  if (files === undefined) return undefined;
  const names = typeof files === "string" ? files.split(",").flatMap((name) => name.trim() || []) : files;
  return { ...flags, bug, expected, files: names };
}
