import { loadConfig } from "../../platform/config/load.js";
import { openRepository } from "../../platform/repository.js";
import { scanNames } from "../../privacy/scan/scan.js";
import { listedTerms } from "../../privacy/terms.js";
import { plural } from "../../text/text.js";
import type { Context } from "../context.js";
import { table } from "../table.js";
import { addAndReport } from "./add.js";

export async function run(context: Context, { limit, add }: { limit: number; add?: boolean }) {
  const repository = await openRepository(context.cwd);
  const { ignore } = loadConfig(repository.root).privacy;
  const { scanned, proposals } = await scanNames(repository.root, listedTerms(repository), ignore);
  const best = proposals.slice(0, limit);
  const terms = best.map(({ term }) => term);
  if (add && best.length > 0) return addAndReport(context, repository, terms, "repository", terms.length);
  const found = `${plural(proposals.length, "unlisted name")} in ${plural(scanned, "source file")}`;
  context.result(add ? { file: null, added: [] } : best, () => {
    if (best.length === 0) return `Found ${found}. List names by hand: cst privacy add TERM`;
    const rows = table(best, [
      { title: "term", text: ({ term }) => term },
      { title: "kind", text: ({ kind }) => kind },
      { title: "mentions", text: ({ mentions }) => String(mentions), align: "right" },
      { title: "score", text: ({ score }) => score.toFixed(2), align: "right" },
      { title: "declared in", text: ({ file }) => file, shrink: true },
    ]);
    return `${rows}\n\nThe best ${best.length} of ${found}. List some with cst privacy add TERM..., or all of these with --add.`;
  });
}
