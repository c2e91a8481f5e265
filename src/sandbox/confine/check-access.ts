import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../claude/settings/files.js";
import { writeScratch } from "../../platform/files.js";
import { gitDirOf } from "../../platform/find-root.js";
import { isInside } from "../../platform/real-path.js";
import { isCredential } from "../../privacy/secrets/variables.js";
import { type CredentialSearch, type Credentials, findCredentials, removalOf } from "./credentials.js";
import type { Ecosystem } from "./ecosystems.js";
import {
  isLoginVariable,
  isShellName,
  loginFiles,
  npmrcVariables,
  npmSettings,
  referencedVariables,
  splitSetting,
} from "./package-logins.js";

export interface CheckSearch extends CredentialSearch {
  /** An install or `setup`, which may copy what it needs from the user's checkout. */
  installing?: boolean;
}

/** What a check, an install or a shell step loses: every credential but its package managers' logins. */
export function checkAccess(
  search: CheckSearch,
  ecosystems: Ecosystem[],
): { env: Env; hidden: string[]; checkout: string } {
  const { tree, installing } = search;
  const found = findCredentials(search, process.env);
  const logins = loginFiles(found.homePaths, found.checkout, ecosystems);
  return {
    checkout: found.checkout,
    env: { ...removalOf(withoutLoginVariables(found)), ...npmLogins(found.checkout, tree) },
    hidden: [
      ...found.homePaths.filter((path) => !logins.includes(path)),
      ...found.checkoutFiles.filter((path) => !installing && !isInside(tree, path)),
    ],
  };
}

/** The names of the user's variables that a check in this tree does not get. */
export function removedVariables(search: CredentialSearch): string[] {
  return withoutLoginVariables(findCredentials(search, process.env));
}

function withoutLoginVariables({ variables, checkout }: Credentials): string[] {
  const set = variables.filter((name) => process.env[name] !== undefined);
  const referenced = referencedVariables(checkout);
  return set.filter((name) => !referenced.includes(name) && !(isLoginVariable(name) && isShellName(name)));
}

/** Writes the npm settings that a tree would lack to a file. Their logins travel in variables, not on disk. */
function npmLogins(checkout: string, tree: string): Env {
  const { own, more } = npmSettings(checkout, existsSync(join(tree, ".npmrc")), process.env);
  if (more.length === 0) return {};
  const file = join(gitDirOf(tree), "cst-npmrc");
  const env = npmrcVariables(file);
  const lines = [...own, ...more].map((line, index) => {
    const [name, value] = splitSetting(line);
    if (value.includes("${") || !isCredential(name, value)) return line;
    env[`CST_NPM_LOGIN_${index}`] = value;
    return `${name}=\${CST_NPM_LOGIN_${index}}`;
  });
  writeScratch(file, `${lines.join("\n")}\n`);
  return env;
}
