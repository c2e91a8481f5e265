import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../platform/files.js";
import { listFolder } from "../platform/folders.js";
import type { Repository } from "../platform/repository.js";
import { pickByPrefix } from "../text/pick-by-prefix.js";
import { slugify } from "../text/text.js";
import { type HandoffContent, handoffTitle, parseHandoff } from "./format/read.js";

/** Why a handoff was copied to the archive. */
export type ArchiveKind = "checkpoint" | "completed" | "unfinished" | "replaced" | "imported";

export interface Archived {
  id: string;
  kind: string;
  archivedAt: string;
  path: string;
}

// An entry's date, reason and title are in its file name, so there is no index for a crash to leave stale.
const NAME = /^(\d{4}-\d\d-\d\dT)(\d\d-\d\d-\d\d\.\d+Z)_([a-z]+)_(.+)\.md$/;

/** Keeps a handoff byte for byte. The same bytes for the same reason are kept once. */
export function archiveHandoff(repository: Repository, bytes: Buffer, kind: ArchiveKind): Archived {
  return archiver(repository)(bytes, kind);
}

/** `archiveHandoff` for many handoffs: the archive is listed once. */
export function archiver(repository: Repository) {
  const known = new Map(
    listArchives(repository)
      .reverse()
      .map((entry) => [entry.id, entry]),
  );
  return (bytes: Buffer, kind: ArchiveKind, at = new Date()): Archived => {
    const hash = createHash("sha256").update(kind).update(bytes).digest("hex").slice(0, 8);
    const id = `${slugify(handoffTitle(parseHandoff(bytes.toString("utf8", 0, 100_000))), 28) || "handoff"}-${hash}`;
    const earlier = known.get(id);
    if (earlier && readFileSync(earlier.path).equals(bytes)) return earlier;
    const archivedAt = at.toISOString();
    const path = join(folderOf(repository), `${archivedAt.replaceAll(":", "-")}_${kind}_${id}.md`);
    writeAtomic(path, bytes);
    const entry = { id, kind, archivedAt, path };
    known.set(id, entry);
    return entry;
  };
}

/** Newest first. */
export function listArchives(repository: Repository): Archived[] {
  const folder = folderOf(repository);
  return listFolder(folder)
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, day, time, kind, id] = NAME.exec(name) ?? [];
      if (!time || !kind || !id) return [];
      return { id, kind, archivedAt: `${day}${time.replaceAll("-", ":")}`, path: join(folder, name) };
    });
}

export function findArchive(repository: Repository, query: string): Archived {
  const entries = listArchives(repository);
  const ids = entries.map(({ id }) => id);
  return entries[ids.indexOf(pickByPrefix(query, ids, "archive", "cst handoff archives"))] as Archived;
}

export function readArchive({ path }: Archived): HandoffContent {
  return parseHandoff(readFileSync(path, "utf8"));
}

/** The checkpoint that `cst handoff save` last made of this handoff, if any. */
export function lockedCopy(repository: Repository, { fields }: HandoffContent): HandoffContent | undefined {
  const entry = fields.saved && listArchives(repository).find(({ id }) => id === fields.saved);
  return entry ? readArchive(entry) : undefined;
}

function folderOf({ stateDir }: Repository): string {
  return join(stateDir, "archive", "handoffs");
}
