import { basename } from "node:path";
import { type HandoffEvent, transition } from "../core/handoff-status.js";
import { ensureWorkFolder, writeDocument } from "../platform/documents.js";
import { writeAtomic } from "../platform/files.js";
import { removeFile } from "../platform/folders.js";
import { documentPath } from "../platform/paths.js";
import { MB, tooLarge } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";
import { redactStrings } from "../privacy/secrets/redact.js";
import { CstError } from "../text/errors.js";
import { type Archived, type ArchiveKind, archiveHandoff } from "./archive.js";
import { editHandoff, type HandoffEdit, renderHandoff, type Texts } from "./format/write.js";
import { HANDOFF_FILE, type Handoff, handoffBytes, readHandoff } from "./read.js";

/** Half of the size limit for reading, so that later steps have room to append. */
const MOST_NEW_BYTES = MB / 2;

/**
 * Changes parts of the handoff as it is on disk at this moment, so that edits made during a long run stay.
 * With an event, the status moves by the transition table in the same write.
 */
export function updateHandoff(
  root: string,
  event: HandoffEvent | undefined,
  edit: HandoffEdit = {},
): Handoff {
  const { status, problem, path, fields } = readHandoff(root);
  const after = event ? transition(status, event, problem) : edit.status;
  const text = editHandoff(handoffBytes(root)?.toString() ?? "", {
    ...edit,
    replace: edit.replace && redactStrings(edit.replace),
    append: edit.append && redactStrings(edit.append),
    status: after === status ? undefined : after,
    fields: { ...edit.fields, updated: fields.updated && new Date().toISOString().replace(/\.\d+/, "") },
  });
  if (Buffer.byteLength(text) > MB) throw tooLarge(`With this addition, ${path}`, MB);
  ensureWorkFolder(root);
  writeAtomic(path, text);
  return readHandoff(root);
}

export function newHandoff(root: string, branch: string, texts: Texts): string {
  const today = new Date().toLocaleDateString("sv");
  const text = renderHandoff(basename(root), branch, today, redactStrings(texts));
  if (Buffer.byteLength(text) <= MOST_NEW_BYTES) return text;
  throw new CstError(
    "too-large",
    "The description is larger than the limit of 0.5 MB.",
    "Put long logs in a file, and name that file instead.",
  );
}

/** Puts `content`, or nothing, in the place of the handoff in `repository.root`. The old one is archived first. */
export function replaceHandoff(
  repository: Repository,
  content: string | Buffer | undefined,
  kind: ArchiveKind,
) {
  const { root } = repository;
  const old = handoffBytes(root);
  const archived = old ? archiveHandoff(repository, old, kind) : null;
  if (content === undefined) removeFile(documentPath(root, HANDOFF_FILE));
  else writeDocument(root, HANDOFF_FILE, content);
  return archived;
}

/** Copies the handoff in `repository.root` to the archive, and leaves it in place. */
export function checkpointHandoff(repository: Repository): Archived {
  return archiveHandoff(repository, handoffBytes(repository.root) ?? Buffer.alloc(0), "checkpoint");
}
