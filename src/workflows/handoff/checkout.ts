import { join } from "node:path";
import { loadConfig } from "../../platform/config/load.js";
import { tryGit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { inScratch } from "../../platform/scratch.js";
import { withoutCredentialFiles, withoutSecrets } from "../../privacy/secrets/uncommitted.js";
import { type Base, resolveBase } from "../../sandbox/base.js";
import { tooLargeToCommit } from "../../sandbox/large-files.js";
import { someOf } from "../../text/text.js";
import { snapshot } from "../../verify/checkout.js";

/**
 * The checkout as a commit, with its uncommitted changes but no new env, credential or very large file. Its files, index
 * and branches stay as they are.
 */
export async function checkoutAsBase(repository: Repository) {
  const head = await resolveBase(repository);
  const { root } = repository;
  const tooLarge = async (paths: string[]) =>
    (await tooLargeToCommit(root, paths, loadConfig(root).allowLargeFiles)).map(({ file }) => file);
  const whole = await inScratch((folder) => snapshot(root, head.commit, join(folder, "index"), tooLarge));
  const { commit, leftOut } = await withoutCredentialFiles(repository, { head: head.commit, commit: whole });
  const { tree } = commit === head.commit ? head : await resolveBase(repository, commit);
  return { ref: head.ref, commit, tree, head: head.commit, leftOut };
}

/** The checkout as the first commit of a sandbox's branch, which must hold no secret, and what to tell the user. */
export async function checkoutAsSeed(repository: Repository): Promise<{ base: Base; warning?: string }> {
  const now = await checkoutAsBase(repository);
  const { commit, leftOut: more } = await withoutSecrets(repository, now);
  const { tree } = commit === now.commit ? now : await resolveBase(repository, commit);
  const leftOut = [...now.leftOut, ...more];
  const warning = `Left out of the run, as cst commits no secret: your uncommitted ${someOf(leftOut)}. If the checks need an env file, list it in .worktreeinclude.`;
  return { base: { ref: now.ref, commit, tree }, ...(leftOut.length > 0 && { warning }) };
}

export async function currentBranch(root: string): Promise<string> {
  return (await tryGit(root, ["branch", "--show-current"])).stdout || "HEAD";
}
