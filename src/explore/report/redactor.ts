import { isAbsolute } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { findRoot } from "../../platform/find-root.js";
import { learnFiles, learnFolder } from "../../privacy/secrets/known.js";
import { redactorWithSettings } from "../../privacy/secrets/redact.js";

/**
 * The redactor, once it has learned the env and credential files of these folders and among these files:
 * a transcript holds whatever a command printed, and most passwords look like nothing in particular.
 */
export function reportRedactor(folders: string[], files: string[] = []): (text: string) => string {
  const tops = folders.filter(isAbsolute).flatMap((folder) => [folder, findRoot(folder) ?? folder]);
  for (const folder of new Set(tops)) learnFolder(folder);
  learnFiles(files);
  const redact = redactorWithSettings();
  // A colour code between a name and its value would hide the pair.
  return (text) => redact(stripVTControlCharacters(text));
}
