import { constants, existsSync } from "node:fs";
import { join } from "node:path";
import { fromAll } from "../../ecosystems/registry.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { digestOf } from "../../platform/digest.js";
import { copyEntry, removeFile } from "../../platform/folders.js";
import { gitList, tryGit } from "../../platform/git.js";
import { readText } from "../../platform/read-text.js";
import { isEnvFile } from "../../privacy/secrets/env-files.js";
import { tidyPattern, words } from "../../text/patterns.js";
import { listedLines, plural, someOf } from "../../text/text.js";
import type { Job } from "./job.js";

/** These are provided in their own way: a plain copy would lead back to the user's checkout. */
const NEVER = [
  ...fromAll(({ files, dependencies }) => dependencies && words(files.installed ?? "")).map((folder) =>
    folder.startsWith("/") ? `${folder.slice(1)}/**` : `**/${folder}/**`,
  ),
  ".cst/work/**",
  ".claude/worktrees/**",
];

export function includePatterns(checkout: string, config: SandboxConfig): string[] {
  return [
    ...listedLines(readText(join(checkout, ".worktreeinclude")) ?? "").map(tidyPattern),
    ...config.copy,
  ];
}

/** Copies the ignored files that the user named, such as .env, and puts back those that a clean removed. */
export async function provideIgnoredFiles(job: Job): Promise<string[]> {
  const { source, tree, config, provided } = job;
  const patterns = includePatterns(source, config);
  if (patterns.length === 0) return [];
  const digest = digestOf(patterns);
  const before = provided.parts.ignored;
  const absent = (path: string) => !existsSync(join(tree, path));
  if (before?.digest === digest && !before.paths.some(absent)) return [];

  const paths = await job.freePaths(await copiedFiles(source, config));
  // After a crash, a file that is there may be half written.
  const suspect = new Set(before && !before.digest ? before.paths : []);
  const copies = paths.filter((path) => absent(path) || suspect.has(path));
  await provided.make("ignored", digest, paths, async () => {
    for (const path of copies) {
      removeFile(join(tree, path));
      await copyEntry(join(source, path), join(tree, path), {
        dereference: true,
        mode: constants.COPYFILE_FICLONE,
      });
    }
  });
  return copies.length === 0 ? [] : [`copied ${plural(copies.length, "ignored file")}: ${someOf(copies, 3)}`];
}

/** The files of a checkout that each tree gets a copy of. */
export async function copiedFiles(source: string, config: SandboxConfig): Promise<string[]> {
  const patterns = includePatterns(source, config);
  if (patterns.length === 0) return [];
  const matching = await gitList(source, [
    ...["ls-files", "-z", "--others", "--ignored"],
    ...patterns.map((pattern) => `--exclude=${pattern}`),
    ...["--", ...NEVER.map((pattern) => `:(exclude,glob)${pattern}`)],
  ]);
  const { stdout } = await tryGit(source, ["check-ignore", "-z", "--stdin"], { input: matching.join("\0") });
  // No commit carries an env file with secrets, so one that the user forgot to ignore is copied too.
  const paths = new Set([...stdout.split("\0"), ...matching.filter(isEnvFile)]);
  // A name that ends in a slash is a repository of its own.
  return [...paths].filter((path) => path && !path.endsWith("/") && existsSync(join(source, path)));
}
