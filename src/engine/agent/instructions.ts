import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { claudeFolder } from "../../claude/settings/files.js";
import type { FileSource } from "../../claude/settings/report.js";
import { gitList } from "../../platform/git.js";
import { MB } from "../../platform/read-text.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { isEnvFile } from "../../privacy/secrets/env-files.js";
import { orNothing } from "../../text/errors.js";
import { type GuidanceFile, guidanceFilesIn, userGuidanceFiles, withImports } from "../plan/guidance.js";

export interface Instructions {
  /** For the system prompt, with absolute paths. */
  files: GuidanceFile[];
  /** Those in the tree's subfolders, which apply only to work there. */
  nested: string[];
  /** What Claude Code must not load by itself. */
  excluded: string[];
}

interface Loading {
  /** Claude Code loads a scope's instructions only with its settings. */
  sources: FileSource[];
  /** Whether it adds a subfolder's instructions, and rules for certain paths, once the agent works there. */
  addsLater: boolean;
  /** With no proxy, what it loads reaches the model as it is. This says whether a file must not. */
  holdsSecret(file: GuidanceFile): boolean;
}

const FOR_CERTAIN_PATHS = /^---\n(?:(?!---).*\n)*paths:/;

/** The CLAUDE.md files, rules and imports that cst hands over itself, as Claude Code will not or must not. */
export async function instructionsLeftOut(tree: string, loading: Loading): Promise<Instructions> {
  const { sources, addsLater, holdsSecret } = loading;
  const patterns = ["*/CLAUDE.md", "*/CLAUDE.local.md", "*/.claude/rules/*.md"];
  const nested = (await gitList(tree, ["ls-files", "-z", ...patterns])).filter(
    (path) => !path.startsWith(".claude/"),
  );
  const [own, folders] = [userGuidanceFiles(claudeFolder()), foldersDownTo(tree)];
  const inSubfolders = nested.map((path) => join(tree, path));
  const reachable = withImports([...own, ...folders.flatMap(guidanceFilesIn), ...inSubfolders], textOf);
  const singledOut = reachable.filter(
    (file) => holdsSecret(file) || (!addsLater && FOR_CERTAIN_PATHS.test(file.text)),
  );
  // What an excluded file imports is not loaded either.
  const withheld = pathsOf(withImports(pathsOf(singledOut), textOf));

  const users = withImports(own, textOf);
  const projects = folders.flatMap((folder) => readWithin(folder, guidanceFilesIn(folder)));
  const files = [
    ...(sources.includes("user") ? [] : users),
    ...(sources.includes("project") && sources.includes("local") ? [] : projects),
    ...[...users, ...projects, ...readWithin(tree, inSubfolders)].filter(({ path }) =>
      withheld.includes(path),
    ),
  ];
  return {
    // An import such as `@.env` is no instruction, and stays out.
    files: [...new Map(files.map((file) => [file.path, file])).values()].filter(
      ({ path }) => !isEnvFile(path),
    ),
    nested: sources.includes("project") && addsLater ? [] : nested,
    // Some of `files` belong to a source that is loaded as well, and would come twice.
    excluded: [...new Set([...pathsOf(files), ...withheld].flatMap((path) => [path, realTarget(path)]))],
  };
}

/** A repository may import only its own files. */
function readWithin(folder: string, paths: string[]): GuidanceFile[] {
  return withImports(paths, (path) =>
    isInside(realTarget(folder), realTarget(path)) ? textOf(path) : undefined,
  );
}

/** An import may name any file. This gives nothing for a folder, an image, or more than a prompt could hold. */
function textOf(path: string): string | undefined {
  const stats = orNothing(() => statSync(path));
  const text =
    stats?.isFile() && stats.size <= 4 * MB ? orNothing(() => readFileSync(path, "utf8")) : undefined;
  return text?.includes("\0") ? undefined : text?.replaceAll("\r\n", "\n");
}

function pathsOf(files: GuidanceFile[]): string[] {
  return files.map(({ path }) => path);
}

function foldersDownTo(folder: string): string[] {
  return folder === dirname(folder) ? [] : [...foldersDownTo(dirname(folder)), folder];
}
