import { AS_CST, containsCommit } from "../../platform/commits.js";
import { git, gitList, tryGit } from "../../platform/git.js";
import { type Branch, mergeSince, mergeTrees, wasRewrittenInto } from "../../sandbox/branches.js";
import { type Commit, commitsBetween, describeCommit, newestOf } from "../../sandbox/history.js";
import { rebaseCommand, type Work } from "../../sandbox/own-work.js";
import type { Sandbox } from "../../sandbox/record.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { mergeRefusal } from "./move-base.js";

export interface MergeShape {
  squash?: boolean;
  message?: string;
  /** The subject of a squash that has no `message`. */
  title?: string;
}

export interface BuiltMerge {
  how: "fast-forward" | "merge" | "squash";
  commit: string;
}

/**
 * Builds the merge of a sandbox's own work in git's object store alone. Undefined when `target` has all of it
 * already.
 */
export async function buildMerge(
  root: string,
  sandbox: Sandbox,
  { tip, own, inherited }: Work & { tip: string },
  target: Branch,
  { squash, message, title }: MergeShape,
): Promise<BuiltMerge | undefined> {
  const { name, branch } = sandbox;
  if (own.length + inherited.length === 0) return undefined;
  const notOwn = someOf(inherited.map(describeCommit));
  if (own.length === 0) {
    throw new CstError(
      "no-change",
      `${name} has no commits of its own to merge, only some that it inherited: ${notOwn}.`,
      `To land those too, use git merge ${branch}`,
    );
  }
  const since = newestOf(inherited);
  const onto = await withCommitsBeneath(root, target.commit, { own, inherited });
  const { tree, clean, conflicts } = await mergeSince(root, onto, tip, since);
  if (!clean) {
    // Work that already landed as a squash would conflict with later edits to its lines, so that is ruled out
    // first.
    if (await wasRewrittenInto(root, tip, target.commit, since)) return undefined;
    const conflict = `${branch} conflicts with ${target.name}${conflicts.length > 0 ? ` in ${someOf(conflicts, 20)}` : ""}`;
    const [cause, hint] =
      since.length > 0
        ? [
            `${conflict}, without the commits that it inherited and ${target.name} does not have: ${notOwn}`,
            `Move its own commits over, resolve, then merge again: ${rebaseCommand(name, inherited, target.name)}`,
          ]
        : [
            conflict,
            `Resolve it in the sandbox, commit, then merge again: cst sandbox exec ${name} -- git merge ${target.name}`,
          ];
    throw mergeRefusal("merge-conflict", `${cause}.`, hint);
  }
  if (tree === target.tree) return undefined;
  const source = squash
    ? undefined
    : since.length > 0
      ? await replay(root, await commitsBetween(root, [tip], [onto, ...since]), onto, tree)
      : tip;
  if (!source) {
    const text = message ?? (await squashMessage(root, [tip, "--not", target.commit, ...since], title));
    const commit = await commitTree(root, tree, [target.commit], text || `Merge ${branch}`);
    return { how: "squash", commit };
  }
  const wantsMerge = message !== undefined || (await setting(root, "merge.ff")) === "false";
  if (!wantsMerge && (await containsCommit(root, source, target.commit)))
    return { how: "fast-forward", commit: source };
  const commit = await commitTree(root, tree, [target.commit, source], message ?? `Merge branch '${branch}'`);
  return { how: "merge", commit };
}

/** `target`, merged with parents of inherited commits that should land, such as its upstream's newer ones. */
async function withCommitsBeneath(root: string, target: string, { own, inherited }: Work): Promise<string> {
  const parents = new Set(inherited.flatMap((commit) => commit.parents));
  let onto = target;
  for (const { id } of own.filter((commit) => parents.has(commit.id))) {
    if (await containsCommit(root, id, onto)) onto = id;
    else {
      const { tree, clean, conflicts } = await mergeTrees(root, onto, id);
      if (!clean) {
        throw mergeRefusal(
          "merge-conflict",
          `The work is built on ${id.slice(0, 7)}, which conflicts with the target in ${someOf(conflicts, 20)}.`,
          `Merge that commit into the target first: git merge ${id.slice(0, 12)}`,
        );
      }
      onto = await commitTree(root, tree, [onto, id], `Merge commit '${id.slice(0, 12)}'`);
    }
  }
  return onto;
}

/**
 * Copies commits onto `onto`, as a rebase does. Undefined where that does not end at the tree `wanted`, as
 * when a merge among them resolved a conflict.
 */
async function replay(root: string, commits: Commit[], onto: string, wanted: string) {
  let [commit, tree] = [onto, await git(root, ["rev-parse", `${onto}^{tree}`])];
  for (const { id, parents } of commits.filter(({ parents }) => parents.length === 1)) {
    const picked = await mergeSince(root, commit, id, parents);
    if (!picked.clean) return undefined;
    if (picked.tree === tree) continue;
    const format = "--format=%an%x00%ae%x00%aI%x00%B";
    const [name = "", email = "", date = "", message = ""] = (
      await git(root, ["log", "-1", "--no-show-signature", format, id, "--"])
    ).split("\0");
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    commit = await commitTree(root, picked.tree, [commit], message, author);
    tree = picked.tree;
  }
  return tree === wanted ? commit : undefined;
}

/** One commit's own message; for several, a subject and a list of theirs. */
async function squashMessage(root: string, range: string[], title: string | undefined): Promise<string> {
  const flags = ["--no-show-signature", "--no-merges", "--reverse", "-z", "--format=%B"];
  const messages = await gitList(root, ["log", ...flags, ...range, "--"]);
  if (messages.length <= 1) return messages[0] ?? title ?? "";
  const subjects = messages.map((message) => message.split("\n", 1)[0]);
  return `${title ?? subjects[0]}\n\n${subjects.map((subject) => `* ${subject}`).join("\n")}`;
}

async function commitTree(root: string, tree: string, parents: string[], message: string, env = {}) {
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const sign = (await setting(root, "commit.gpgSign")) === "true" ? ["--gpg-sign"] : [];
  const identity = (await tryGit(root, ["var", "GIT_COMMITTER_IDENT"])).ok ? [] : AS_CST;
  const flags = parents.flatMap((parent) => ["-p", parent]);
  const input = `${message.trim()}\n`;
  return git(root, [...identity, "commit-tree", ...sign, ...flags, tree], { input, env });
}

async function setting(root: string, name: string): Promise<string> {
  return (await tryGit(root, ["config", "--type=bool", name])).stdout;
}
