import { openRepository } from "../../platform/repository.js";
import { listedTerms } from "../../privacy/terms.js";
import { openTokenMap, tokenMapPath } from "../../privacy/token-map.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { table } from "../table.js";

export async function run(context: Context) {
  const repository = await openRepository(context.cwd);
  const listed = new Set(listedTerms(repository));
  const { map } = await openTokenMap(repository, [...listed]);
  const path = tokenMapPath(repository);
  const terms = map.terms.map((entry) => ({ ...entry, listed: listed.has(entry.term) }));
  context.result({ path, terms }, () => {
    if (terms.length === 0) return "No terms are listed. Get proposals: cst privacy scan";
    const rows = table(terms, [
      { title: "term", text: ({ term }) => term },
      { title: "alias", text: ({ alias }) => alias },
      { title: "status", text: (entry) => (entry.listed ? "listed" : "removed") },
    ]);
    return `${rows}\n\n${style.dim(printable(path))}`;
  });
}
