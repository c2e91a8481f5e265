import { resolve } from "node:path";
import { openRepository } from "../../platform/repository.js";
import type { ImportGroup } from "../../workflows/init/import/index.js";
import { initialise } from "../../workflows/init/init.js";
import { unlinkPlugin } from "../../workflows/init/plugin.js";
import type { Context } from "../context.js";
import { askText, askYesNo } from "../prompts.js";
import { printable } from "../style.js";
import { describeImportGroup, renderInit } from "./render.js";

interface Flags {
  check?: string[];
  refresh?: boolean;
  import?: boolean;
  workspace?: string;
  link: boolean;
  unlink?: boolean;
}

export async function run(context: Context, flags: Flags): Promise<void> {
  const here = await openRepository(context.cwd);
  if (flags.unlink) {
    const plugin = unlinkPlugin(here);
    return context.result({ plugin }, () =>
      plugin.changed ? `Removed ${plugin.path}. Everything in .cst/ is as it was.` : "cst has no link here.",
    );
  }

  const done = await initialise(here, {
    link: flags.link,
    checks: flags.check,
    refresh: flags.refresh,
    workspace: flags.workspace === undefined ? undefined : resolve(flags.workspace),
    askForCheck: context.interactive ? askForCheck : undefined,
    agreeToImport:
      flags.import === false
        ? undefined
        : async (groups) => flags.import ?? (context.interactive && agreeToImport(groups)),
  });
  context.result(done, renderInit);
  const { problems, imported } = done.import;
  for (const problem of problems) context.warn(problem);
  if (problems.length > 0 && (flags.import || imported.length > 0)) process.exitCode = 1;
}

export async function askForCheck(): Promise<string | undefined> {
  const message = "cst found no tests. Which command checks this project?";
  const reply = await askText({ message, placeholder: "Leave empty to set it later" });
  return (reply ?? interrupted()).trim() || undefined;
}

export async function agreeToImport(groups: ImportGroup[]): Promise<boolean> {
  process.stderr.write(
    printable(
      `An earlier tool left:\n${groups.map((group) => `  ${describeImportGroup(group)}\n`).join("")}`,
    ),
  );
  return (await askYesNo({ message: "Import these? Their files stay as they are." })) ?? interrupted();
}

function interrupted(): never {
  process.exit(130);
}
