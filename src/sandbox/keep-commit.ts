import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { looseCommit } from "../platform/commits.js";
import { loadConfig } from "../platform/config/load.js";
import { git } from "../platform/git.js";
import type { Repository } from "../platform/repository.js";
import { addedSecrets } from "../privacy/secrets/added.js";
import { orNothing } from "../text/errors.js";

interface Kept {
  commit: string;
  ref: string;
  /** Where the work began, as `startOfWork` gives it. */
  start: string | undefined;
}

/**
 * Keeps work that is set aside for good, and gives the name to get it back by: `ref`, or if it adds a secret, the
 * commit's id. `git push --mirror` and `git bundle create --all` take every ref, so such work gets none. It goes
 * into a pack with a .keep file, which `git gc` leaves alone.
 */
export async function keepCommit(repository: Repository, { commit, ref, start }: Kept): Promise<string> {
  const { root, commonDir } = repository;
  const base = start ?? (await looseCommit(root, await git(root, ["mktree"], { input: "" }), []));
  // A mistake in the config must not keep work from being saved.
  const allowSecrets = orNothing(() => loadConfig(root).privacy.allowSecrets) ?? [];
  const secrets = await addedSecrets({ repository, base, commit, config: { privacy: { allowSecrets } } });
  if (secrets.length === 0) {
    await git(root, ["update-ref", ref, commit]);
    return ref;
  }
  // The pack holds only what is new since the base, so the base must stay too.
  await git(root, ["update-ref", `refs/cst/base-of/${commit}`, base]);
  const prefix = join(commonDir, "objects/pack/pack");
  const hash = await git(root, ["pack-objects", "--quiet", "--revs", prefix], {
    input: `${commit}\n^${base}\n`,
  });
  writeFileSync(`${prefix}-${hash}.keep`, `cst keeps ${commit} here, in place of ${ref}\n`);
  // An inner repository's work was fetched under that ref.
  await git(root, ["update-ref", "-d", ref]);
  return commit;
}

/** The newest commit below `commit` that a remote has, or with `ownBranch`, that any other branch has. */
export async function startOfWork(tree: string, commit: string, ownBranch?: string) {
  const branches = ownBranch ? [`--exclude=${ownBranch}`, "--branches"] : [];
  const own = await git(tree, ["rev-list", "--boundary", commit, "--not", "--remotes", ...branches]);
  return own === "" ? commit : /^-(\w+)/m.exec(own)?.[1];
}
