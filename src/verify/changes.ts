import { randomUUID } from "node:crypto";
import { git, gitList } from "../platform/git.js";

/** A file as git stores it. */
export interface Entry {
  mode: string;
  id: string;
}

/** One path that differs between the base and the work. A rename is a deletion and an addition. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

type Side = "before" | "after";

/** What a path should hold in a variant of a commit: a stored file, new text, or nothing. */
export interface Edit {
  path: string;
  to: Entry | { mode: string; text: string } | undefined;
}

export const SYMLINK = "120000";
export const SUBMODULE = "160000";
const BLOBS_PER_CALL = 200;

export async function listChanges(root: string, base: string, commit: string): Promise<Change[]> {
  const diff = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
  const fields = await gitList(root, [...diff, base, commit]);
  const entry = (mode = "", id = "") => (/^0+$/.test(mode) ? undefined : { mode, id });
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = fields[at]?.slice(1).split(" ") ?? [];
    changes.push({ path: fields[at + 1] ?? "", before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return changes;
}

export async function listFiles(root: string, commit: string): Promise<Map<string, Entry>> {
  const lines = await gitList(root, ["ls-tree", "-r", "-z", "--full-tree", commit]);
  return new Map(
    lines.map((line) => {
      const tab = line.indexOf("\t");
      const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
      return [line.slice(tab + 1), { mode, id }];
    }),
  );
}

/** Reads many files with few calls of git. Gives a look-up of each one's text, with line ends as `\n`. */
export async function readBlobs(root: string, changes: readonly Change[], sides: Side[] = ["before"]) {
  const entries = changes.flatMap((change) => sides.flatMap((side) => change[side] ?? []));
  const ids = entries.filter(({ mode }) => mode !== SUBMODULE).map(({ id }) => id);
  const texts = new Map<string, string>();
  const divider = randomUUID();
  for (let from = 0; from < ids.length; from += BLOBS_PER_CALL) {
    const batch = ids.slice(from, from + BLOBS_PER_CALL);
    const output = await git(root, ["cat-file", `--batch=${divider}`], { input: `${batch.join("\n")}\n` });
    const parts = `\n${output}`.split(`\n${divider}\n`).slice(1);
    for (const [at, id] of batch.entries()) texts.set(id, unixText(parts[at] ?? ""));
  }
  return (entry: Entry | undefined) => entry && texts.get(entry.id);
}

export async function readBlob(
  root: string,
  change: Change | undefined,
  side: Side,
): Promise<string | undefined> {
  return change && (await readBlobs(root, [change], [side]))(change[side]);
}

export function unixText(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
