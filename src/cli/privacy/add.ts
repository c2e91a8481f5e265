import { joinedTermWarning } from "../../platform/config/no-effect.js";
import { openRepository, type Repository } from "../../platform/repository.js";
import { addTerms, type TermScope } from "../../privacy/edit-terms.js";
import { needsWholeWord } from "../../privacy/names/spellings.js";
import { listedTerms } from "../../privacy/terms.js";
import { openTokenMap } from "../../privacy/token-map.js";
import { usageError } from "../../text/errors.js";
import { listedLines, plural, someLines, someOf } from "../../text/text.js";
import type { Context } from "../context.js";
import { readLargeInput } from "../read-input.js";
import { printable } from "../style.js";

export async function run(
  context: Context,
  given: string[],
  { from, user }: { from?: string; user?: boolean },
) {
  const repository = await openRepository(context.cwd);
  const terms = [...given, ...(from === undefined ? [] : listedLines(await readLargeInput(from)))];
  if (terms.length === 0)
    throw usageError("There is no term to add.", "Name one, or get proposals: cst privacy scan");
  await addAndReport(context, repository, terms, user ? "user" : "repository");
}

export async function addAndReport(
  context: Context,
  repository: Repository,
  terms: string[],
  scope: TermScope,
  mostShown = 5,
): Promise<void> {
  const { file, added } = await addTerms(repository, terms, scope);
  const { names } = await openTokenMap(repository, listedTerms(repository));
  const short = added.filter(needsWholeWord);
  if (short.length > 0)
    context.note(
      `Short terms are replaced as whole words and parts of names, not inside words: ${someOf(short)}`,
    );
  for (const warning of added.flatMap((term) => joinedTermWarning(term) ?? [])) context.warn(warning);
  const result = { file, added: added.map((term) => ({ term, alias: names.encode(term).text })) };
  context.result(result, () => {
    if (added.length === 0) return printable(`Already listed in ${file}.`);
    const pairs = result.added.map(({ term, alias }) => `${term} → ${alias}`);
    const shown = someLines(pairs, mostShown).join("\n  ");
    return printable(
      `Listed ${plural(added.length, "term")} in ${file}:\n  ${shown}\nTry it: cst privacy preview FILE`,
    );
  });
}
