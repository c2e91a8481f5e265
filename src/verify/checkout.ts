import { copyIndex, looseCommit, treeOf } from "../platform/commits.js";
import { git, gitList, nulTerminated, resolveCommit, tryGit } from "../platform/git.js";
import { CstError } from "../text/errors.js";

/** Untracked, these are the user's tools and settings, not their work. */
const NOT_WORK = ["/.cst", "/.claude/worktrees", "**/.claude/settings.local.json"];
const MAIN_BRANCHES = ["main", "master", "trunk", "develop"];

/**
 * A commit of the checkout as it stands, uncommitted and untracked work included. It is built in the
 * scratch file `index`, and no ref points to it. `leaveOut` picks changed files that it is not to hold.
 */
export async function snapshot(
  root: string,
  head: string,
  index: string,
  leaveOut?: (paths: string[]) => Promise<string[]>,
): Promise<string> {
  const own = await git(root, ["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  await copyIndex(own, index);
  const env = { GIT_INDEX_FILE: index };
  // This also looks at files that are marked as unchanged.
  await tryGit(root, ["update-index", "-q", "--unmerged", "--really-refresh"], { env });
  // Loaded here, since the handoff's quick commands import this file.
  const { filePatterns } = await import("../ecosystems/registry.js");
  const excluded = [...filePatterns("installed"), ...filePatterns("neverCommitted"), ...NOT_WORK].map(
    (pattern) => `--exclude=${pattern}`,
  );
  const paths = await gitList(
    root,
    ["ls-files", "-z", "--modified", "--others", "--exclude-standard", ...excluded],
    { env },
  );
  const left = new Set(await leaveOut?.([...new Set(paths)]));
  const input = nulTerminated(paths.filter((path) => !path.endsWith("/") && !left.has(path)));
  await git(root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
  const tree = await git(root, ["write-tree"], { env });
  if (tree === (await treeOf(root, head))) return head;
  return looseCommit(root, tree, [head]);
}

/**
 * Where the work left `name`; without one, where it left the main branch or, on that branch, its upstream.
 * Comparing with a branch's tip would count what others have added since as deleted here.
 */
export async function findBase(
  root: string,
  head: string,
  name?: string,
): Promise<{ commit: string; name: string }> {
  if (name === undefined) {
    const refs = await mainRefs(root);
    const fork = refs.length > 0 ? await tryGit(root, ["merge-base", head, ...refs]) : undefined;
    return fork?.ok
      ? { commit: fork.stdout, name: refs[0]?.replace(/^refs\/\w+\//, "") ?? "" }
      : { commit: head, name: "HEAD" };
  }
  const commit = await resolveCommit(root, name);
  if (!commit) {
    throw new CstError(
      "base-missing",
      `--base ${name} is not a commit in this repository.`,
      "Name a branch, tag or commit; in a shallow clone, fetch it first.",
    );
  }
  const fork = await tryGit(root, ["merge-base", head, commit]);
  return { commit: fork.ok ? fork.stdout : commit, name };
}

async function mainRefs(root: string): Promise<string[]> {
  const listing = await git(root, [
    "for-each-ref",
    "--format=%(refname) %(symref) %(upstream) %(HEAD)",
    "refs/heads",
    "refs/remotes",
  ]);
  const refs = listing.split("\n").map((line) => {
    const [ref = "", target = "", upstream = "", mark] = line.split(" ");
    return {
      ref,
      target,
      upstream,
      current: mark === "*",
      branch: ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, ""),
    };
  });
  const declared = refs.find(({ ref }) => ref === refs.find(({ target }) => target)?.target)?.branch;
  const main = declared ?? MAIN_BRANCHES.find((name) => refs.some(({ branch }) => branch === name));
  const upstream = refs.find(({ current }) => current)?.upstream;
  return refs
    .filter(({ ref, branch, current }) => !current && (main ? branch === main : ref === upstream))
    .map(({ ref }) => ref);
}
