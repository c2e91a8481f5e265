import { readFileSync } from "node:fs";
import { type Archived, findArchive, listArchives, readArchive } from "../../handoff/archive.js";
import { handoffTitle } from "../../handoff/format/read.js";
import { openRepository } from "../../platform/repository.js";
import { usageError } from "../../text/errors.js";
import { restoreHandoff } from "../../workflows/handoff/save.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";
import { printTable } from "../table.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

export async function run(context: Context, query: string | undefined, { restore }: { restore?: boolean }) {
  const repository = await openRepository(context.cwd);
  if (query === undefined) {
    if (restore) throw usageError("--restore needs an archive's id.", "List them: cst handoff archives");
    return printTable(context, listArchives(repository).map(describe), "No handoff has been archived yet.", [
      { title: "id", text: ({ id }) => id },
      { title: "kind", text: ({ kind }) => kind },
      { title: "status", text: ({ status }) => status },
      { title: "age", text: ({ archivedAt }) => age(archivedAt), align: "right" },
      { title: "bug", text: ({ bug }) => bug, shrink: true },
    ]);
  }
  if (restore) {
    const done = await restoreHandoff(repository, query);
    const archived = archivedLine("the earlier handoff", done.archived);
    return context.result(done, () => renderHandoffProgress(done, archived, `Restored ${done.restored.id}.`));
  }
  const entry = findArchive(repository, query);
  const text = readFileSync(entry.path, "utf8");
  context.result({ ...describe(entry), text }, () => printable(text).trimEnd());
}

function describe(entry: Archived) {
  const handoff = readArchive(entry);
  return {
    ...entry,
    status: handoff.status,
    bug: handoffTitle(handoff),
    branch: handoff.fields.branch ?? null,
  };
}
