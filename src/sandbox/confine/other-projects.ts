import { isInside, realTarget } from "../../platform/real-path.js";
import { expandPath } from "../../platform/user-settings.js";
import { checkoutCredentialFiles } from "../../privacy/secrets/credential-files.js";
import { learnOtherProjects } from "../../privacy/secrets/known.js";
import type { CredentialSearch, Credentials } from "./credentials.js";

/** The credential files of the user's other projects that must be kept from the commands in a tree. */
export function hiddenInOtherProjects({ tree, config }: CredentialSearch, own: Credentials): string[] {
  const files = learnOtherProjects(own.checkout);
  if (files.length === 0) return [];
  const open = [
    tree,
    // A setup command may have linked one into the tree, which then has it as it has a copy.
    ...checkoutCredentialFiles(tree),
    ...[tree, own.checkout].flatMap((base) => config.allowRead.map((path) => expandPath(path, base))),
  ].map((path) => realTarget(path));
  // These have rules of their own: ~/.npmrc may be a link into a folder of dotfiles, and checks keep its login.
  const settled = [...open, ...own.homePaths, ...own.checkoutFiles];
  return files.filter((path) => !settled.some((each) => isInside(each, path)));
}
