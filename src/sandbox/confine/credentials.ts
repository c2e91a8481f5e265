import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { findRepository } from "../../platform/find-root.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { expandPath, settingsIn } from "../../platform/user-settings.js";
import { checkoutCredentialFiles, homeCredentialPaths } from "../../privacy/secrets/credential-files.js";
import { readSecretFiles } from "../../privacy/secrets/env-files.js";
import { credentialNames, isCredential } from "../../privacy/secrets/variables.js";

export interface CredentialSearch {
  tree: string;
  /** The user's checkout, if it may be another than the repository's main one. */
  source?: string;
  config: SandboxConfig;
}

/** The user's credentials, less those that config lets through. Paths are free of symlinks. */
export interface Credentials {
  checkout: string;
  variables: string[];
  homePaths: string[];
  checkoutFiles: string[];
}

/** Without these nothing reaches the network. Claude Code's sandbox sets its own. */
const PROXY = /^(https?|all|ftp|socks)_proxy$/i;
const MAX_FILES_A_FOLDER = 20;
const GIT_SETTING = /^GIT_CONFIG_(KEY|VALUE)_(\d+)$/;
const SHELL_EXPORT = /^[ \t]*export[ \t]+(\w+=.*)/gm;

/** What must be kept from the commands that run in a tree with this environment. */
export function findCredentials(
  { tree, source, config }: CredentialSearch,
  env: NodeJS.ProcessEnv,
): Credentials {
  const commonDir = findRepository(tree)?.commonDir ?? "";
  // A check tree is a repository of its own, but no checkout of the user's.
  const isCheckTree = source !== undefined && dirname(commonDir) === tree;
  const main = basename(commonDir) === ".git" && !isCheckTree ? [dirname(commonDir)] : [];
  const checkouts = [...new Set([...(source ? [source] : []), ...main].map((path) => realTarget(path)))];
  const listed = checkouts.map((root) => checkoutCredentialFiles(root));
  const homePaths = homeCredentialPaths();
  const allowed = [tree, ...checkouts].flatMap((base) =>
    config.allowRead.map((path) => realTarget(expandPath(path, base))),
  );
  const isHidden = (path: string) => !isInside(path, tree) && !allowed.some((open) => isInside(open, path));
  const checkoutFiles = checkouts.flatMap((root, index) =>
    (listed[index] ?? [])
      // A setup command may have linked one into the tree, which then has it as it has a copy.
      .filter((path) => root === tree || realTarget(join(tree, relative(root, path))) !== realpathSync(path))
      .map((path) => realpathSync(path)),
  );
  const names = [
    ...credentialNames(env, readSecretFiles(listed.flat()).secrets),
    ...exportedByStartupFiles(homePaths),
  ];
  return {
    checkout: checkouts[0] ?? tree,
    variables: [...new Set(names)].filter((name) => !config.passEnv.includes(name) && !PROXY.test(name)),
    homePaths: outermost(homePaths.filter(isHidden).flatMap((path) => withoutAllowed(path, allowed))),
    checkoutFiles: collapseFullFolders([...new Set(checkoutFiles)].filter(isHidden), [
      tree,
      commonDir,
      ...allowed,
    ]),
  };
}

/** The changes that take these variables out of an environment. */
export function removalOf(names: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(
    names.flatMap((name): [string, string | undefined][] => {
      const index = GIT_SETTING.exec(name)?.[2];
      if (index === undefined) return [[name, undefined]];
      // Git stops at a gap in its numbered settings.
      return [
        [`GIT_CONFIG_KEY_${index}`, "cst.withheld"],
        [`GIT_CONFIG_VALUE_${index}`, "true"],
      ];
    }),
  );
}

/** A shell may read its start-up files for each command, as zsh does ~/.zshenv, whatever cst itself inherited. */
function exportedByStartupFiles(homePaths: string[]): string[] {
  const startup = homePaths.filter((path) =>
    /^\.(bash(rc|_[apl])|z(sh(rc|env)|profile|login)|profile)/.test(basename(path)),
  );
  return settingsIn([...startup, process.env.BASH_ENV], SHELL_EXPORT).flatMap((assignment) => {
    const [, name = "", value = ""] = /^(\w+)=["']?([^"']*)/.exec(assignment) ?? [];
    return isCredential(name, value) ? name : [];
  });
}

/** A path, or if it is a folder with something allowed inside, such as ~/.ssh/known_hosts, the rest of it. */
function withoutAllowed(path: string, allowed: string[]): string[] {
  if (allowed.includes(path)) return [];
  if (!allowed.some((open) => isInside(path, open))) return [path];
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.isDirectory())
    .flatMap(({ name }) => withoutAllowed(join(path, name), allowed));
}

/** A folder with very many of them is hidden whole, unless it holds something `needed`: each path costs a mount. */
function collapseFullFolders(files: string[], needed: string[]): string[] {
  const counts = new Map<string, number>();
  for (const folder of files.map(dirname)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const isFull = (folder: string) =>
    (counts.get(folder) ?? 0) > MAX_FILES_A_FOLDER && !needed.some((path) => isInside(folder, path));
  return outermost([...new Set(files.map((path) => (isFull(dirname(path)) ? dirname(path) : path)))]);
}

function outermost(paths: string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other !== path && isInside(other, path)));
}
