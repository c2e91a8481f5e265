import { join } from "node:path";
import { parseConfigText } from "../platform/config/document.js";
import { setConfigValue } from "../platform/config/edit.js";
import { configFile } from "../platform/config/files.js";
import { configSchema, termField } from "../platform/config/schema.js";
import { withLock } from "../platform/lock.js";
import { readText } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { clip } from "../text/text.js";
import { foldedName } from "./names/letters.js";
import { listedTerms } from "./terms.js";

export type TermScope = "repository" | "user";

/** Lists the terms that the config does not hold yet in any spelling, and gives those. */
export async function addTerms(
  repository: Repository,
  terms: readonly string[],
  scope: TermScope = "repository",
): Promise<{ file: string; added: string[] }> {
  const valid = terms.map(checkTerm);
  const file = fileFor(repository, scope);
  const { before, after } = await changeTerms(repository, file, (listed) => {
    const keys = new Set(listed.map(foldedName));
    return [...listed, ...valid.filter((term) => !keys.has(foldedName(term)) && keys.add(foldedName(term)))];
  });
  return { file, added: after.slice(before.length) };
}

/** Takes terms off the repository's list and the user's. Their aliases are never given to another name. */
export async function removeTerms(repository: Repository, terms: readonly string[]): Promise<string[]> {
  const listed = new Set(listedTerms(repository).map(foldedName));
  const unknown = terms.find((term) => !listed.has(foldedName(term)));
  if (unknown !== undefined)
    throw new CstError("term-unknown", `"${unknown}" is not a listed term.`, "See the list: cst privacy map");
  const keys = new Set(terms.map(foldedName));
  const isKept = (term: string) => !keys.has(foldedName(term));
  const removed: string[][] = [];
  for (const scope of ["repository", "user"] as const) {
    const { before } = await changeTerms(repository, fileFor(repository, scope), (all) => all.filter(isKept));
    removed.push(before.filter((term) => !isKept(term)));
  }
  return [...new Set(removed.flat())];
}

function checkTerm(term: string): string {
  const { data, error } = termField.safeParse(term);
  if (data !== undefined) return data;
  throw new CstError(
    "term-invalid",
    `The term ${JSON.stringify(clip(term, 60))} ${error?.issues[0]?.message}.`,
    "Give a name as your code spells it, such as AcmeLedger. Nothing was added.",
  );
}

function fileFor({ root }: Repository, scope: TermScope): string {
  return configFile(scope === "user" ? undefined : root);
}

function changeTerms(repository: Repository, file: string, change: (terms: string[]) => string[]) {
  return withLock(join(repository.stateDir, "terms.lock"), () => {
    // Names what is wrong with a config file before it is relied on.
    listedTerms(repository);
    const before = configSchema.parse(parseConfigText(readText(file) ?? "", file)).privacy.terms;
    const after = change(before);
    if (after.length !== before.length) setConfigValue(file, ["privacy", "terms"], after);
    return { before, after };
  });
}
