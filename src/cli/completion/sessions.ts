import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { identifyTranscript, transcriptRoots } from "../../explore/ledger/discover.js";
import { peekFolder } from "../../platform/folders.js";
import type { Candidate } from "./complete.js";

const MOST_DATED = 200;

/** Sessions whose ids begin with `word`, newest first. Before anything is typed, only those of `project`. */
export function sessionNames(word: string, project: string): Candidate[] {
  const folders = transcriptRoots().flatMap((root) => {
    const top = join(root, "projects");
    return peekFolder(top).map((name) => join(top, name));
  });
  // Claude Code names a project's folder after its path.
  const own = folders.filter((folder) => basename(folder) === project.replace(/[^a-zA-Z0-9]/g, "-"));
  const sessions = (word || own.length === 0 ? folders : own).flatMap((folder) =>
    peekFolder(folder)
      .filter((file) => file.startsWith(word) && file.endsWith(".jsonl"))
      .map((file) => ({ ...identifyTranscript(file, undefined), folder, file }))
      .filter(({ kind }) => kind === "main"),
  );
  if (sessions.length > MOST_DATED) return sessions.map(({ session }) => ({ value: session }));
  return sessions
    .map(({ session, folder, file }) => {
      const changed = statSync(join(folder, file), { throwIfNoEntry: false })?.mtime ?? new Date(0);
      return { value: session, changed, description: `${changed.toDateString()} ${basename(folder)}` };
    })
    .sort((a, b) => Number(b.changed) - Number(a.changed));
}
