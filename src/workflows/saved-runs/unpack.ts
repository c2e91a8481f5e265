import { statSync } from "node:fs";
import { containsCommit, isShallow } from "../../platform/commits.js";
import { git, resolveCommit, tryGit } from "../../platform/git.js";
import { remoteNames } from "../../platform/git-queries.js";
import { readSpan } from "../../platform/read-span.js";
import { MB, tooLarge } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { CstError, messageOf } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { schemaProblem } from "../../text/schema-problem.js";
import { firstLine } from "../../text/text.js";
import { MAX_STATE_BYTES, SAVED_REFS, type SavedRun, STATE_FILE, savedSchema } from "./format.js";
import { storeLfsObjects } from "./lfs.js";

const MAX_FILE_BYTES = 2048 * MB;
const HEADER_BYTES = 64 * 1024;

export interface UnpackedRun extends SavedRun {
  tip: string;
  /** Whether the base came from this repository or its remote, not from the file. */
  isBaseKnown: boolean;
}

/** Takes a saved run's commits into the object store and reads its state. No ref or file changes. */
export async function unpack(repository: Repository, file: string): Promise<UnpackedRun> {
  const { root } = repository;
  const damaged = (why: string) =>
    new CstError(
      "file-invalid",
      `${file} is not a saved run: ${why}.`,
      "Make one with cst compose save, or download it again; an artifact has to be unzipped.",
    );
  const header = readHeader(file);
  const commit = new RegExp(`^([0-9a-f]{40,64}) ${SAVED_REFS}`, "m").exec(header)?.[1];
  if (!/^# v[23] git bundle\n/.test(header) || !commit) throw damaged("it is no git bundle of cst's");
  const needed = [...header.matchAll(/^-([0-9a-f]{40,64})\b/gm)].map(([, id = ""]) => id);
  await fetchMissing(repository, needed);

  const unbundled = await withRefsAt(root, needed, () => tryGit(root, ["bundle", "unbundle", file]));
  if (!unbundled.ok) throw damaged(firstLine(unbundled.stderr));
  const whole = await tryGit(root, ["rev-list", "--objects", "--quiet", commit, "--not", ...needed, "--"]);
  if (!whole.ok) throw damaged("some of its commits are incomplete");
  const size = await tryGit(root, ["cat-file", "-s", `${commit}:${STATE_FILE}`]);
  const tip = await resolveCommit(root, `${commit}^`);
  if (!size.ok || !tip) throw damaged("it holds no state");
  if (Number(size.stdout) > MAX_STATE_BYTES) throw tooLarge(`The state in ${file}`, MAX_STATE_BYTES);
  const parsed = savedSchema.safeParse(
    parseJson(await git(root, ["cat-file", "blob", `${commit}:${STATE_FILE}`])),
  );
  if (!parsed.success) throw damaged(schemaProblem(savedSchema, parsed.error).message);
  const base = parsed.data.run.base.commit;
  if (!(await containsCommit(root, tip, base))) throw damaged("its work does not start from its base");
  await storeLfsObjects(repository, commit);
  return { ...parsed.data, tip, isBaseKnown: needed.includes(base) || (await isReachable(root, base)) };
}

function readHeader(file: string): string {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw tooLarge(file, MAX_FILE_BYTES);
    return `${readSpan(file, { length: HEADER_BYTES }).toString().split("\n\n", 1)[0]}\n`;
  } catch (error) {
    if (error instanceof CstError) throw error;
    throw new CstError("unreadable", `Cannot read ${file}: ${messageOf(error)}`, "Check the path.");
  }
}

/** Fetches the commits that the file builds on from this repository's own remotes, where they are missing. */
async function fetchMissing({ root }: Repository, commits: string[]): Promise<void> {
  for (const commit of commits) {
    if (await resolveCommit(root, commit)) continue;
    const depth = (await isShallow(root)) ? ["--depth=1"] : [];
    const fetch = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    const remotes = await remoteNames(root);
    let cause = "this repository has no remote";
    for (const remote of remotes.sort((a, b) => Number(b === "origin") - Number(a === "origin"))) {
      const { ok, stderr } = await tryGit(root, [...fetch, ...depth, "--", remote, commit]);
      cause = ok ? "" : firstLine(stderr).replace(/\/\/[^/\s]*@/g, "//");
      if (ok) break;
    }
    if (cause) {
      throw new CstError(
        "base-missing",
        `The saved run builds on the commit ${commit.slice(0, 12)}, which is not here and could not be fetched: ${cause}`,
        "Use a clone of the repository that the run was made in, and fetch that commit.",
      );
    }
  }
}

/** Git takes a bundle only if refs lead to the commits that it builds on. */
async function withRefsAt<T>(root: string, commits: string[], work: () => Promise<T>): Promise<T> {
  const change = (line: (ref: string, commit: string) => string) =>
    git(root, ["update-ref", "--stdin"], {
      input: [...new Set(commits)]
        .map((commit) => `${line(`refs/cst/needed/${process.pid}-${commit}`, commit)}\n`)
        .join(""),
    });
  await change((ref, commit) => `update ${ref} ${commit}`);
  return work().finally(() => change((ref) => `delete ${ref}`));
}

async function isReachable(root: string, commit: string): Promise<boolean> {
  return (await git(root, ["rev-list", "-1", commit, "--not", "--all", "--"])) === "";
}
