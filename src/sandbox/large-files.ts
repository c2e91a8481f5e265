import { join } from "node:path";
import {
  describeLargeFile,
  LARGE_FILE_MB,
  LARGE_FILES_ADVICE,
  type LargeFile,
} from "../evidence/gates/large-files.js";
import { git, gitList, nulTerminated, tryGit } from "../platform/git.js";
import { MB } from "../platform/read-text.js";
import { statsOf } from "../platform/real-path.js";
import { CstError } from "../text/errors.js";
import { matcher } from "../text/patterns.js";
import { someOf } from "../text/text.js";

const LARGE_BYTES = LARGE_FILE_MB * MB;

/** The very large files that the commits after `base` add, even if a later one removed them. */
export async function addedLargeFiles(
  root: string,
  base: string,
  commit: string,
  allow: readonly string[],
): Promise<LargeFile[]> {
  // Git prints only what the filter leaves out: the large objects, each after a tilde.
  const onlyLarge = ["--quiet", `--filter=blob:limit=${LARGE_BYTES + 1}`, "--filter-print-omitted"];
  const listed = await git(root, ["rev-list", "--objects", ...onlyLarge, `${base}..${commit}`, "--"]);
  const found: LargeFile[] = [];
  const isAllowed = matcher(allow);
  for (const [id, bytes] of await objectSizes(root, listed.match(/\w+/g) ?? [])) {
    const atTip = await pathsOf(root, commit, id);
    const onlyIn = atTip.length > 0 ? undefined : await commitAdding(root, `${base}..${commit}`, id);
    for (const file of onlyIn ? await pathsOf(root, onlyIn, id) : atTip) {
      if (!isAllowed(file) && !(await isLargeAt(root, base, file)))
        found.push({ file, bytes, ...(onlyIn && { onlyIn }) });
    }
  }
  return found;
}

/** Of these uncommitted `paths`, those that should not be copied into git. Git LFS stores only a pointer there. */
export async function tooLargeToCommit(
  tree: string,
  paths: readonly string[],
  allow: readonly string[],
): Promise<LargeFile[]> {
  const found: LargeFile[] = [];
  const isAllowed = matcher(allow);
  for (const { file, bytes } of largeAmong(tree, paths)) {
    if (isAllowed(file)) continue;
    if (!(await isLargeAt(tree, "HEAD", file)) && !(await goesToLfs(tree, file))) found.push({ file, bytes });
  }
  return found;
}

export function largeAmong(tree: string, paths: readonly string[]): LargeFile[] {
  return paths
    .map((file) => ({ file, bytes: statsOf(join(tree, file))?.size ?? 0 }))
    .filter(({ bytes }) => bytes > LARGE_BYTES);
}

export function largeFilesError(files: readonly LargeFile[]): CstError {
  const cause = `The work adds very large files: ${someOf(files.map(describeLargeFile))}.`;
  return new CstError("large-files", cause, LARGE_FILES_ADVICE, 1);
}

/** The size in bytes of each of git's objects. */
export async function objectSizes(root: string, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const lines = await git(root, ["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
  return new Map(
    lines.split("\n").map((line) => {
      const [id = "", , size = 0] = line.split(" ");
      return [id, Number(size)];
    }),
  );
}

/** A project that already keeps a large file may go on changing it. */
async function isLargeAt(root: string, commit: string, file: string): Promise<boolean> {
  return Number((await tryGit(root, ["cat-file", "-s", `${commit}:${file}`])).stdout) > LARGE_BYTES;
}

/** Where Git LFS is not set up, git ignores the attribute and stores the whole file. */
async function goesToLfs(tree: string, file: string): Promise<boolean> {
  const [, , filter] = await gitList(tree, ["check-attr", "-z", "--stdin", "filter"], {
    input: nulTerminated([file]),
  });
  return filter === "lfs" && (await tryGit(tree, ["config", "filter.lfs.clean"])).ok;
}

async function pathsOf(root: string, commit: string, id: string): Promise<string[]> {
  const entries = await gitList(root, ["ls-tree", "-r", "-z", "--full-tree", commit]);
  return entries.flatMap((entry) => entry.split(` ${id}\t`)[1] ?? []);
}

async function commitAdding(root: string, range: string, id: string): Promise<string | undefined> {
  const log = ["log", "-m", "-s", "--topo-order", "--no-show-signature", "--format=%H"];
  return (await git(root, [...log, `--find-object=${id}`, range, "--"])).split("\n").at(-1);
}
