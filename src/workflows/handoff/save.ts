import { readFileSync } from "node:fs";
import { findArchive } from "../../handoff/archive.js";
import { type Handoff, handoffProgress, readHandoff } from "../../handoff/read.js";
import { checkpointHandoff, replaceHandoff, updateHandoff } from "../../handoff/store.js";
import type { Repository } from "../../platform/repository.js";
import { loadSandbox } from "../../sandbox/record.js";
import { CstError } from "../../text/errors.js";
import { linkedRun, withHandoffLock } from "./lock.js";

/** Copies the handoff to the archive, and locks its root cause and scope as they are in that copy. */
export function saveHandoff(repository: Repository) {
  return withHandoffLock(repository, "save", (handoff) => {
    const checkpoint = checkpointHandoff(repository);
    requireRootCause(handoff, `Kept as checkpoint ${checkpoint.id}, but there is no root cause to lock.`);
    const saved = updateHandoff(handoff.root, "save", { fields: { saved: checkpoint.id } });
    return { ...handoffProgress(saved), checkpoint };
  });
}

/** Abandons the work. The handoff goes to the archive, its sandbox stays, and nothing is learned. */
export function killHandoff(repository: Repository) {
  return withHandoffLock(repository, "kill", (handoff) => {
    const run = linkedRun(repository, handoff);
    const sandbox = run && !run.inPlace ? loadSandbox(repository, run.sandbox.name)?.name : undefined;
    const archived = replaceHandoff(repository, undefined, "unfinished");
    return { ...handoffProgress(readHandoff(handoff.root)), archived, sandbox: sandbox ?? null };
  });
}

/** Brings an archived handoff back. One that is in its place goes to the archive. */
export function restoreHandoff(repository: Repository, query: string) {
  const restored = findArchive(repository, query);
  return withHandoffLock(repository, "setup", ({ root }) => {
    const archived = replaceHandoff(repository, readFileSync(restored.path), "replaced");
    return { ...handoffProgress(readHandoff(root)), restored, archived };
  });
}

export function requireRootCause({ sections, path }: Handoff, cause: string): void {
  if (sections.rootCause) return;
  throw new CstError(
    "no-root-cause",
    cause,
    `Write it under "## Root Cause" in ${path}, or have it found: cst handoff suggest`,
  );
}

export function requireBug({ sections, path }: Handoff): void {
  if (!sections.bug)
    throw new CstError(
      "no-bug",
      "The handoff does not say what the bug is.",
      `Write it under "## Bug" in ${path}`,
    );
}
