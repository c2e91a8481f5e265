import { openRepository } from "../../platform/repository.js";
import { removeTerms } from "../../privacy/edit-terms.js";
import { foldedName } from "../../privacy/names/letters.js";
import { listedTerms } from "../../privacy/terms.js";
import { someOf } from "../../text/text.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";

export async function run(context: Context, terms: string[]) {
  const repository = await openRepository(context.cwd);
  const removed = await removeTerms(repository, terms);
  const keys = new Set(terms.map(foldedName));
  const left = listedTerms(repository).filter((term) => keys.has(foldedName(term)));
  if (left.length > 0)
    context.warn(
      `The config of the main checkout or branch still lists ${someOf(left)}; remove it there too.`,
    );
  context.result({ removed }, () => (removed.length > 0 ? printable(`Removed ${someOf(removed)}.`) : ""));
}
