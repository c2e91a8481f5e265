import { existsSync, lstatSync } from "node:fs";
import { writeAtomic } from "./files.js";
import { removeFile } from "./folders.js";
import { documentPath } from "./paths.js";

/** Makes the folder, which ignores itself, so that no change to the user's .gitignore is needed. */
export function ensureWorkFolder(tree: string): void {
  if (!existsSync(documentPath(tree, ".gitignore"))) writeAtomic(documentPath(tree, ".gitignore"), "*\n");
}

export function writeDocument(tree: string, name: string, content: string | Buffer): void {
  ensureWorkFolder(tree);
  const path = documentPath(tree, name);
  // An agent can write this folder, and cst would follow a link out of it.
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) removeFile(path);
  writeAtomic(path, content);
}
