import { relative, resolve } from "node:path";
import { openRepository } from "../../platform/repository.js";
import type { MaybeText } from "../../text/text.js";
import { plural, someOf } from "../../text/text.js";
import type { ImportGroup } from "../../workflows/init/import/index.js";
import { type Initialised, type InitPlugin, initialise } from "../../workflows/init/init.js";
import { unlinkPlugin } from "../../workflows/init/plugin.js";
import { SCAFFOLD_BYTES } from "../../workflows/init/scaffold.js";
import type { Context } from "../context.js";
import { askText, askYesNo } from "../prompts.js";
import { printable, style } from "../style.js";

interface Flags {
  check?: string[];
  refresh?: boolean;
  import?: boolean;
  workspace?: string;
  link: boolean;
  unlink?: boolean;
}

export async function run(context: Context, flags: Flags) {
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

async function askForCheck(): Promise<string | undefined> {
  const message = "cst found no tests. Which command checks this project?";
  const reply = await askText({ message, placeholder: "Leave empty to set it later" });
  return (reply ?? interrupted()).trim() || undefined;
}

async function agreeToImport(groups: ImportGroup[]): Promise<boolean> {
  const found = groups.map((group) => `  ${describeImportGroup(group)}\n`);
  process.stderr.write(printable(`An earlier tool left:\n${found.join("")}`));
  return (await askYesNo({ message: "Import these? Their files stay as they are." })) ?? interrupted();
}

function interrupted(): never {
  process.exit(130);
}

const MARGIN = 10;

function renderInit(done: Initialised): string {
  const { root, checks, checksSource, scaffold, plugin } = done;
  const { imported, offered, left } = done.import;
  const rows: Record<string, MaybeText[]> = {
    Checks:
      checks.length > 0
        ? checks.map((command) => `${command} (${checksSource})`)
        : ["None found, so no run can end verified.", 'Name your tests: cst init --check "COMMAND"'],
    Scaffold: scaffoldLines(done),
    Plugin: plugin ? [pluginLine(root, plugin)] : [],
    Imported: imported.map(describeImportGroup),
    Found:
      offered.length > 0 ? [...offered.map(describeImportGroup), "Take these over: cst init --import"] : [],
    Left: left,
  };
  const lines = Object.entries(rows).flatMap(([title, texts]) =>
    texts
      .flatMap((text) => text || [])
      .map((text, index) => style.bold((index === 0 ? title : "").padEnd(MARGIN)) + printable(text)),
  );
  const commit = scaffold.written || imported.length > 0 ? "Look over .cst/ and commit it. Then" : "Next";
  return `${lines.join("\n")}\n\n${commit}: cst compose "<task>"`;
}

function describeImportGroup({ kind, from, names }: ImportGroup): string {
  const listed = kind === "setting" || kind === "role" ? ` (${someOf(names)})` : "";
  return `${plural(names.length, kind)}${listed} from ${from}`;
}

function scaffoldLines({ root, scaffold, import: { imported } }: Initialised): MaybeText[] {
  const { path, written, bytes, previous, notesLeftOut } = scaffold;
  const name = relative(root, path);
  if (written)
    return [
      `Wrote ${name} (${plural(bytes, "byte")}); every role reads it`,
      previous && `The old one is now ${previous}`,
      notesLeftOut.length > 0 && `Too long to include, so only pointed to: ${someOf(notesLeftOut)}`,
    ];
  const purpose = imported.some(({ kind }) => kind === "note") ? "with the imported notes" : "anew";
  return [
    `Kept ${name}; cst init --refresh writes it ${purpose}`,
    bytes > SCAFFOLD_BYTES && `It has ${plural(bytes, "byte")}, and every request carries them`,
  ];
}

function pluginLine(root: string, { path, state, changed }: InitPlugin): string {
  const name = relative(root, path);
  if (state === "claudart")
    return "Not linked: .claude leads into claudart's workspace. Run claudart unlink, then cst init.";
  if (state === "taken")
    return `Not linked: something of yours is in the way of ${name}. Move it, and repeat this.`;
  return `${changed ? "Linked" : "Already linked at"} ${name}, for /cst:suggest, /cst:debug and the others`;
}
