import { join } from "node:path";
import { describeSecret } from "../../evidence/gates/secrets.js";
import { changedFiles, looseCommit, treeOf, treeWithPaths } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import type { Repository } from "../../platform/repository.js";
import { CstError } from "../../text/errors.js";
import { someOf } from "../../text/text.js";
import { addedSecrets } from "./added.js";
import { isEnvFile } from "./env-files.js";
import { learnFolder } from "./known.js";

/** Uncommitted work, as a commit on top of `head` that no ref points to. */
export interface UncommittedWork {
  head: string;
  commit: string;
}

/** Settings, notes and data. A change to one can be left out of a commit without breaking the code in it. */
const NOT_CODE =
  /\.(json|ya?ml|toml|ini|cfg|conf|properties|tfvars|xml|pem|key|txt|md|log|csv|http|bak)$|(^|\/)\.?[^./]+$/i;

/** The work without the env and credential files that it adds, which are the user's local set-up. */
export async function withoutCredentialFiles(repository: Repository, { head, commit }: UncommittedWork) {
  if (commit === head) return { commit, leftOut: [] };
  const { root } = repository;
  const { files, opaque } = learnFolder(root);
  const [added, withSecrets] = await Promise.all([
    changedFiles(root, head, commit, "A"),
    filesWithSecrets(repository, { head, commit }),
  ]);
  const leftOut = added.filter(
    (path) =>
      opaque.includes(join(root, path)) ||
      (withSecrets.includes(path) && (isEnvFile(path) || files.includes(join(root, path)))),
  );
  return { commit: await withoutChangesTo(root, { head, commit }, leftOut), leftOut };
}

/** The work without its changes that put a secret in settings or notes. Code with a secret is refused. */
export async function withoutSecrets(repository: Repository, work: UncommittedWork) {
  const withSecrets = await filesWithSecrets(repository, work);
  const leftOut = withSecrets.filter((path) => isEnvFile(path) || NOT_CODE.test(path));
  const commit = await withoutChangesTo(repository.root, work, leftOut);
  if (withSecrets.length > leftOut.length) await refuseSecrets(repository, { head: work.head, commit });
  return { commit, leftOut };
}

/** Throws if the work adds a secret. Once on a branch, it could only be taken out by rewriting history. */
export async function refuseSecrets(
  repository: Repository,
  work: UncommittedWork,
  otherwise = "",
): Promise<void> {
  const secrets = await secretsOf(repository, work);
  if (secrets.length === 0) return;
  throw new CstError(
    "secrets-added",
    `Nothing was committed, as the uncommitted work holds secrets: ${someOf(secrets.map(describeSecret))}.`,
    `Move them to a file that git ignores. If one is no secret, list its path under privacy.allowSecrets in .cst/config.json.${otherwise}`,
    1,
  );
}

async function secretsOf(repository: Repository, { head, commit }: UncommittedWork) {
  if (commit === head) return [];
  return addedSecrets({ repository, base: head, commit, config: loadConfig(repository.root) });
}

async function filesWithSecrets(repository: Repository, work: UncommittedWork): Promise<string[]> {
  return [...new Set((await secretsOf(repository, work)).map(({ file }) => file))];
}

async function withoutChangesTo(
  root: string,
  { head, commit }: UncommittedWork,
  paths: string[],
): Promise<string> {
  if (paths.length === 0) return commit;
  const tree = await treeWithPaths(root, commit, head, paths);
  return tree === (await treeOf(root, head)) ? head : looseCommit(root, tree, [head]);
}
