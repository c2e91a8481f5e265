import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeDocument } from "../../platform/documents.js";
import { copyEntry, listFolder, removeFolder } from "../../platform/folders.js";
import { documentPath, WORK_FOLDER } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { clip } from "../../text/text.js";

/** The documents that say what is to be built. Later roles get them in their prompt. */
const PLANNING = { Requirements: "requirements.md", Specification: "spec.md" };
const INLINE_CHARACTERS = 20_000;

/** Copies a tree's documents, for rewind and so that a developer cannot edit what it is reviewed against. */
export async function snapshotDocuments(tree: string, target: string): Promise<void> {
  rmSync(target, { recursive: true, force: true });
  const folder = documentPath(tree, "");
  if (listFolder(folder).every((name) => name === ".gitignore")) return;
  await copyEntry(folder, target, { filter: (path) => !lstatSync(path).isSymbolicLink() });
}

export async function restoreDocuments(snapshot: string, tree: string): Promise<void> {
  for (const name of listFolder(documentPath(tree, ""))) {
    if (name !== ".gitignore") await removeFolder(documentPath(tree, name));
  }
  if (existsSync(snapshot)) await copyEntry(snapshot, documentPath(tree, ""));
}

/** Puts back the planning documents that differ from a snapshot's, keeping each edit beside it. Gives their names. */
export function revertPlanning(snapshot: string, tree: string, except: readonly string[]): string[] {
  return Object.values(PLANNING).filter((name) => {
    const [agreed, now] = [readText(join(snapshot, name)), readText(documentPath(tree, name))];
    if (!agreed || agreed === now || except.includes(name)) return false;
    writeDocument(tree, `edited-${name}`, now ?? "");
    writeDocument(tree, name, agreed);
    return true;
  });
}

/** Prompt sections for the planning documents in a snapshot. */
export function planningSections(snapshot: string): Record<string, string | undefined> {
  return Object.fromEntries(
    Object.entries(PLANNING).map(([title, name]) => {
      const text = readText(join(snapshot, name))?.trim();
      return [`${title} (${WORK_FOLDER}/${name})`, text && clip(text, INLINE_CHARACTERS)];
    }),
  );
}
