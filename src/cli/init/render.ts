import { relative } from "node:path";
import { plural, someOf } from "../../text/text.js";
import type { ImportGroup } from "../../workflows/init/import/index.js";
import type { Initialised, InitPlugin } from "../../workflows/init/init.js";
import { SCAFFOLD_BYTES } from "../../workflows/init/scaffold.js";
import { printable, style } from "../style.js";

const MARGIN = 10;

export function renderInit(done: Initialised): string {
  const { root, checks, checksSource, scaffold, plugin } = done;
  const { imported, offered, left } = done.import;
  const rows: Record<string, string[]> = {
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
    texts.map((text, index) => style.bold((index === 0 ? title : "").padEnd(MARGIN)) + printable(text)),
  );
  const commit = scaffold.written || imported.length > 0 ? "Look over .cst/ and commit it. Then" : "Next";
  return `${lines.join("\n")}\n\n${commit}: cst compose "<task>"`;
}

export function describeImportGroup({ kind, from, names }: ImportGroup): string {
  const listed = kind === "setting" || kind === "role" ? ` (${someOf(names)})` : "";
  return `${plural(names.length, kind)}${listed} from ${from}`;
}

function scaffoldLines({ root, scaffold, import: { imported } }: Initialised): string[] {
  const { path, written, bytes, previous, notesLeftOut } = scaffold;
  const name = relative(root, path);
  if (written) {
    return [
      `Wrote ${name} (${plural(bytes, "byte")}); every role reads it`,
      ...(previous ? [`The old one is now ${previous}`] : []),
      ...(notesLeftOut.length > 0
        ? [`Too long to include, so only pointed to: ${someOf(notesLeftOut)}`]
        : []),
    ];
  }
  const purpose = imported.some(({ kind }) => kind === "note") ? "with the imported notes" : "anew";
  return [
    `Kept ${name}; cst init --refresh writes it ${purpose}`,
    ...(bytes > SCAFFOLD_BYTES ? [`It has ${plural(bytes, "byte")}, and every request carries them`] : []),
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
