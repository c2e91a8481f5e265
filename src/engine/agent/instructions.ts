import { dirname, join } from "node:path";
import { claudeFolder } from "../../claude/settings/files.js";
import type { FileSource } from "../../claude/settings/report.js";
import { git } from "../../platform/git.js";
import { type GuidanceFile, readGuidance, readUserGuidance } from "../plan/guidance.js";

export interface Instructions {
  /** With absolute paths. */
  files: GuidanceFile[];
  /** Those in the tree's subfolders, which apply only to work there. */
  nested: string[];
}

/** The CLAUDE.md files and rules that Claude Code does not load, because it loads them only with their settings. */
export async function instructionsLeftOut(sources: FileSource[], tree: string): Promise<Instructions> {
  const inFolder = (folder: string) =>
    readGuidance(folder).map(({ path, text }) => ({ path: join(folder, path), text }));
  const files = [
    ...(sources.includes("user") ? [] : readUserGuidance(claudeFolder())),
    ...(sources.includes("project") && sources.includes("local")
      ? []
      : foldersDownTo(tree).flatMap(inFolder)),
  ];
  const nested = sources.includes("project") ? "" : await git(tree, ["ls-files", "-z", "*/CLAUDE.md"]);
  return {
    files: [...new Map(files.map((file) => [file.path, file])).values()],
    nested: nested.split("\0").filter((path) => path !== "" && path !== ".claude/CLAUDE.md"),
  };
}

function foldersDownTo(folder: string): string[] {
  return folder === dirname(folder) ? [] : [...foldersDownTo(dirname(folder)), folder];
}
