import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { expandTilde } from "../../platform/paths.js";
import { hasCode, messageOf, orNothing } from "../../text/errors.js";

export type TranscriptKind = "main" | "subagent" | "side-calls";

export interface TranscriptFile {
  path: string;
  /** The path below `projects/`. */
  name: string;
  stats: Pick<Stats, "ino" | "size" | "mtimeMs" | "birthtimeMs">;
}

export interface Unreadable {
  path: string;
  reason: string;
}

/** Claude Code's folders, whether or not they exist: history outlives them. */
export function transcriptRoots(env: NodeJS.ProcessEnv = process.env): string[] {
  const setting = env.CLAUDE_CONFIG_DIR?.trim() ?? "";
  // A comma separates folders, unless it is part of the one folder's name.
  const named = (realPath(setting) ? [setting] : setting.split(","))
    .map((path) => expandTilde(path.trim()))
    .filter(Boolean);
  const defaults = [
    join(homedir(), ".claude"),
    join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "claude"),
  ];
  return [...new Set((named.length > 0 ? named : defaults).map((path) => realPath(path) ?? resolve(path)))];
}

/** Every transcript under one root's `projects/`, and what could not be looked at. */
export function findTranscripts(root: string): { files: TranscriptFile[]; unreadable: Unreadable[] } {
  const top = join(root, "projects");
  const files: TranscriptFile[] = [];
  const unreadable: Unreadable[] = [];
  const followed = new Set([realPath(top)]);
  const visit = (path: string, isFolder: boolean) => {
    try {
      if (isFolder) {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          const wanted = entry.isDirectory() || entry.isSymbolicLink() || TRANSCRIPT.test(entry.name);
          if (wanted) visit(path + sep + entry.name, entry.isDirectory());
        }
        return;
      }
      const stats = statSync(path);
      if (stats.isFile() && TRANSCRIPT.test(path)) {
        const { ino, size, mtimeMs, birthtimeMs } = stats;
        files.push({ path, name: path.slice(top.length + 1), stats: { ino, size, mtimeMs, birthtimeMs } });
      } else if (stats.isDirectory() && !followed.has(realPath(path))) {
        // Each linked folder is entered once, so a link to its own parent ends.
        followed.add(realPath(path));
        visit(path, true);
      }
    } catch (error) {
      if (!hasCode(error, "ENOENT")) unreadable.push({ path, reason: messageOf(error) });
    }
  };
  visit(top, true);
  return { files, unreadable };
}

/** What a file holds and whose it is. `named` is the session that its lines name. */
export function identifyTranscript(name: string, named?: string): { kind: TranscriptKind; session: string } {
  const parts = name.split(sep);
  const stem = basename(name).replace(TRANSCRIPT, "");
  const folder = parts.indexOf("subagents", 2);
  if (folder < 0 && !stem.startsWith("agent-")) return { kind: "main", session: stem };
  return {
    kind: name.endsWith(".record") ? "side-calls" : "subagent",
    session: (folder < 0 ? named : parts[folder - 1]) ?? stem,
  };
}

const TRANSCRIPT = /\.jsonl(\.record)?$/;

export function realPath(path: string): string | undefined {
  return orNothing(() => realpathSync.native(path));
}
