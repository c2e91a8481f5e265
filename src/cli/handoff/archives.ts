import { readFileSync } from "node:fs";
import { type Archived, findArchive, listArchives, readArchive } from "../../handoff/archive.js";
import { handoffTitle } from "../../handoff/format/read.js";
import { openRepository } from "../../platform/repository.js";
import { CstError } from "../../text/errors.js";
import { restoreHandoff } from "../../workflows/handoff/save.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";
import { table } from "../table.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

export async function run(
  context: Context,
  query: string | undefined,
  { restore }: { restore?: boolean },
): Promise<void> {
  const repository = await openRepository(context.cwd);
  if (query === undefined) {
    if (restore)
      throw new CstError("usage", "--restore needs an archive's id.", "List them: cst handoff archives");
    return context.result(listArchives(repository).map(describe), renderList);
  }
  if (restore) {
    const done = await restoreHandoff(repository, query);
    return context.result(done, () =>
      renderHandoffProgress(
        done,
        archivedLine("the earlier handoff", done.archived),
        `Restored ${done.restored.id}.`,
      ),
    );
  }
  const entry = findArchive(repository, query);
  context.result({ ...describe(entry), text: readFileSync(entry.path, "utf8") }, ({ text }) =>
    printable(text).trimEnd(),
  );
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

function renderList(entries: ReturnType<typeof describe>[]): string {
  if (entries.length === 0) return "No handoff has been archived yet.";
  return table(entries, [
    { title: "id", text: ({ id }) => id },
    { title: "kind", text: ({ kind }) => kind },
    { title: "status", text: ({ status }) => status },
    { title: "age", text: ({ archivedAt }) => age(archivedAt), align: "right" },
    { title: "bug", text: ({ bug }) => bug, shrink: true },
  ]);
}
