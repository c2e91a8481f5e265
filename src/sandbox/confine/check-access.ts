import type { Toolchain } from "../../ecosystems/ecosystem.js";
import { variablesFromAll } from "../../ecosystems/registry.js";
import { isInside } from "../../platform/real-path.js";
import { isShellName } from "../../platform/user-settings.js";
import { isCredential } from "../../privacy/secrets/variables.js";
import { type CredentialSearch, type Credentials, findCredentials, removalOf } from "./credentials.js";
import { hiddenInOtherProjects } from "./other-projects.js";
import { isLoginVariable, loginFiles, referencedVariables } from "./package-logins.js";

export interface CheckSearch extends CredentialSearch {
  /** An install or `setup`, which may copy what it needs from the user's checkout or other projects. */
  installing?: boolean;
}

/** What a check, an install or a shell step loses: every credential but its package managers' logins. */
export function checkAccess(
  search: CheckSearch,
  toolchains: Toolchain[],
): { env: NodeJS.ProcessEnv; hidden: string[]; homePaths: string[]; checkout: string } {
  const { tree, installing } = search;
  const found = findCredentials(search, process.env);
  const logins = loginFiles(found.homePaths, found.checkout, toolchains);
  const passedOn = variablesFromAll(({ userSettings }) =>
    userSettings?.forChecks?.(found.checkout, tree, isCredential),
  );
  const homePaths = found.homePaths.filter((path) => !logins.includes(path));
  return {
    checkout: found.checkout,
    homePaths,
    env: { ...removalOf(withoutLoginVariables(found)), ...passedOn },
    hidden: [
      ...homePaths,
      ...found.checkoutFiles.filter((path) => !installing && !isInside(tree, path)),
      ...(installing ? [] : hiddenInOtherProjects(search, found)),
    ],
  };
}

/** The names of the user's variables that a check in this tree does not get. */
export function removedVariables(search: CredentialSearch): string[] {
  return withoutLoginVariables(findCredentials(search, process.env));
}

function withoutLoginVariables({ variables, checkout }: Credentials): string[] {
  const set = variables.filter((name) => process.env[name] !== undefined);
  const referenced = set.length > 0 ? referencedVariables(checkout) : [];
  return set.filter((name) => !referenced.includes(name) && !(isLoginVariable(name) && isShellName(name)));
}
