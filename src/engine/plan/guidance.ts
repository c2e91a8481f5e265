import { dirname, join, relative, resolve } from "node:path";
import fastGlob from "fast-glob";
import { expandTilde } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { isInside, realTarget } from "../../platform/real-path.js";

export interface GuidanceFile {
  path: string;
  text: string;
}

const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**/*.md"];
const PROSE = /\.(md|txt)$/;
const IMPORT = /(?<=^|[\s*_>[])@((?:[^\s\\#]|\\ )+)/g;
/** Claude Code takes no import from code. */
const CODE = /^```[\s\S]*?^```|`[^`\n]*`/gm;

/** The project's instructions to Claude Code as the user has them, with the prose that they import, by relative path. */
export function readGuidance(root: string): GuidanceFile[] {
  const isOwnProse = (path: string) => PROSE.test(path) && isInside(realTarget(root), realTarget(path));
  const read = (path: string) => (isOwnProse(path) ? readText(path) : undefined);
  return withImports(guidanceFilesIn(root), read).map(({ path, text }) => ({
    path: relative(root, path),
    text,
  }));
}

export function guidanceFilesIn(root: string): string[] {
  const found = find(root, OWN_FILES);
  return found.length > 0 ? found : [join(root, "AGENTS.md")];
}

/** The user's own instructions in Claude Code's `folder`. They may link to anywhere. */
export function userGuidanceFiles(folder: string): string[] {
  return find(folder, ["CLAUDE.md", "rules/**/*.md"]);
}

/** Reads files, and those that they import with `@path`. */
export function withImports(first: string[], read: (path: string) => string | undefined): GuidanceFile[] {
  const paths = new Set(first);
  const files: GuidanceFile[] = [];
  for (const path of paths) {
    const text = read(path)?.trim();
    if (!text) continue;
    files.push({ path, text });
    for (const [, written = ""] of text.replace(CODE, "").matchAll(IMPORT)) {
      // An import may end a sentence.
      for (const target of [written, written.replace(/[.,;:!?)\]*_]+$/, "")])
        paths.add(resolve(dirname(path), expandTilde(target.replaceAll("\\ ", " "))));
    }
  }
  return files;
}

function find(folder: string, patterns: string[]): string[] {
  return fastGlob
    .sync(patterns, { cwd: folder, suppressErrors: true })
    .sort()
    .map((path) => join(folder, path));
}
