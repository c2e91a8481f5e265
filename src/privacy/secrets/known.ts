import { join } from "node:path";
import { findRepository } from "../../platform/find-root.js";
import { GREP, gitSync } from "../../platform/git.js";
import { orNothing } from "../../text/errors.js";
import {
  checkoutCredentialFiles,
  homeCredentialFiles,
  isCredentialFile,
  trackedCredentialFiles,
} from "./credential-files.js";
import { readSecretFiles, type SecretFiles } from "./env-files.js";
import { isInOwnStore, otherProjectsCredentialFiles } from "./other-projects.js";
import { formsOf } from "./replace.js";
import type { KnownSecret } from "./secret.js";
import { isSample, looksLikePassword, looksRandom } from "./value-shape.js";
import { beginningOf } from "./values.js";
import { credentialVariables } from "./variables.js";

// One list for the whole process, so that a secret found by any module is redacted from all output.
let known: readonly KnownSecret[] = [];
const listed = new Set<string>();
/** The files that values were learned from. */
const sources = new Set<string>();
let knowsMachine = false;
/** The git directories of the repositories whose secrets are listed. */
const repositories = new Set<string>();
/** For each value that was looked up there: whether a repository holds it. */
const published = new Map<string, boolean>();

/** A setting such as `MAILER=sendmail` or `DATA=/srv/shop` gives nothing away, and turns up everywhere. */
const PLAIN_SETTING = /^[a-z]{1,12}$|^[.~]*\/[\w./-]*$/i;

/**
 * The values in credential variables, in the home folder's credential files, in the untracked env and credential
 * files of the repository that cst was started in, and all that were learned since. The list is replaced when it grows.
 */
export function knownSecrets(): readonly KnownSecret[] {
  if (knowsMachine) return known;
  knowsMachine = true;
  learn(credentialVariables(process.env));
  learn(readSources(homeCredentialFiles()).secrets.filter(({ credential }) => credential));
  // The folder that cst was started in may be gone by now, as a sandbox is after its merge.
  const repository = orNothing(() => findRepository(process.cwd()));
  if (repository && !repositories.has(repository.commonDir)) learnFolder(repository.root);
  return known;
}

/** Learns the env and credential files in a folder that git does not track, or all of them outside a repository. */
export function learnFolder(folder: string): SecretFiles {
  const repository = findRepository(folder);
  if (repository && !repositories.has(repository.commonDir)) {
    repositories.add(repository.commonDir);
    published.clear();
    // A remote's address may hold a token.
    learn(readSources([join(repository.commonDir, "config")]).secrets);
    learn(uncommittedLogins(repository.root));
  }
  return learnAll(checkoutCredentialFiles(folder));
}

/** Learns the credentials of the user's other projects, and gives the files that hold them. */
export function learnOtherProjects(checkout: string): string[] {
  const repository = findRepository(checkout);
  if (!repository) return [];
  const files = otherProjectsCredentialFiles(repository);
  // Once known, a test's made-up password would count as a secret in the commit that adds the test.
  const { secrets } = readSources(
    files.filter((path) => !sources.has(path) && !isInOwnStore(repository, path)),
  );
  learn(
    secrets
      .filter(({ value, credential, ordinary }) => credential && !ordinary && !isSample(value))
      // Another project's development password, such as `inventory`, may be an everyday word in this one.
      .map((secret) => ({ ...secret, ordinary: !looksLikePassword(secret.value) })),
  );
  return files;
}

/** For the guard, which cannot be given the credentials: the files that they come from, and how each one begins. */
export function beginningsByFile(): Record<string, number[]> {
  const hidden = knownSecrets().filter(
    ({ value, credential, ordinary }) => credential && !ordinary && !isPublic(value),
  );
  const values = new Set(hidden.map(({ value }) => value));
  const beginnings = (path: string) =>
    readSecretFiles([path])
      .secrets.filter(({ value }) => values.has(value))
      .flatMap(({ value }) => formsOf(value).map(beginningOf));
  return Object.fromEntries([...sources].map((path) => [path, [...new Set(beginnings(path))]]));
}

/** Learns those of `paths` that are env or credential files. */
export function learnFiles(paths: readonly string[]): SecretFiles {
  return learnAll(paths.filter(isCredentialFile));
}

/**
 * Whether the repository's HEAD holds this value anyway. A development password is often the project's name, and
 * hiding that would garble every text. A sandbox's commits do not count, since the agent may have put it there.
 */
export function isPublic(value: string): boolean {
  if (looksRandom(value)) return false;
  if (!published.has(value)) {
    const asked = [...new Set([value, ...known.map((secret) => secret.value)])].filter(
      (each) => each === value || (each.length >= 6 && !published.has(each) && !looksRandom(each)),
    );
    const held = new Set([...repositories].flatMap((gitDir) => [...valuesInCommit(gitDir, "HEAD", asked)]));
    for (const each of asked) published.set(each, held.has(each));
  }
  return published.get(value) ?? false;
}

/** What the user has filled into a tracked `.env`, and never commits. */
function uncommittedLogins(root: string): KnownSecret[] {
  const logins = readSecretFiles(trackedCredentialFiles(root)).secrets.filter(({ credential }) => credential);
  const values = logins.map(({ value }) => value);
  const committed = valuesInCommit(root, "HEAD", values);
  return logins.filter(({ value }) => !committed.has(value));
}

function learnAll(paths: readonly string[]): SecretFiles {
  const found = readSources(paths);
  learn(found.secrets.filter(({ credential, value }) => credential || !PLAIN_SETTING.test(value)));
  return found;
}

function readSources(paths: readonly string[]): SecretFiles {
  const found = readSecretFiles(paths);
  for (const path of found.files) sources.add(path);
  return found;
}

function learn(secrets: readonly KnownSecret[]): void {
  const fresh = secrets.filter((secret) => {
    const key = JSON.stringify(secret);
    return !listed.has(key) && listed.add(key);
  });
  if (fresh.length > 0) known = [...known, ...fresh];
}

/** Those of `values` that a commit holds. They go through standard input, where `ps` does not show them. */
export function valuesInCommit(root: string, commit: string, values: readonly string[]): Set<string> {
  if (values.length === 0) return new Set();
  const search = [...GREP, "--only-matching", "-h", "-f", "-", commit, "--"];
  return new Set(gitSync(root, search, values.join("\n"))?.split("\n"));
}
