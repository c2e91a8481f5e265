import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import fastGlob from "fast-glob";
import { expandTilde } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";

export interface GuidanceFile {
  /** Relative to the checkout. */
  path: string;
  text: string;
}

const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**/*.md"];
const IMPORT = /(?<=^|\s)@((?:~\/)?[\w./-]+\.(?:md|txt))\b/g;

/** The project's instructions to Claude Code as the user has them, with the files that they import. */
export function readGuidance(root: string): GuidanceFile[] {
  const found = find(root, OWN_FILES);
  const isOwn = (path: string) => !relative(root, realpathSync(path)).startsWith("..");
  return withImports(found.length > 0 ? found : [join(root, "AGENTS.md")], isOwn).map(({ path, text }) => ({
    path: relative(root, path),
    text,
  }));
}

/** The user's own instructions in Claude Code's `folder`, by absolute path. They may link to anywhere. */
export function readUserGuidance(folder: string): GuidanceFile[] {
  return withImports(find(folder, ["CLAUDE.md", "rules/**/*.md"]), () => true);
}

function find(folder: string, patterns: string[]): string[] {
  return fastGlob
    .sync(patterns, { cwd: folder, suppressErrors: true })
    .sort()
    .map((path) => join(folder, path));
}

function withImports(first: string[], mayRead: (path: string) => boolean): GuidanceFile[] {
  const paths = new Set(first);
  const files: GuidanceFile[] = [];
  for (const path of paths) {
    const text = existsSync(path) && mayRead(path) ? readText(path)?.trim() : undefined;
    if (!text) continue;
    files.push({ path, text });
    for (const [, target = ""] of text.matchAll(IMPORT))
      paths.add(resolve(dirname(path), expandTilde(target)));
  }
  return files;
}
