import { basename, dirname, join } from "node:path";
import type { Toolchain } from "../../ecosystems/ecosystem.js";
import { fromAll } from "../../ecosystems/registry.js";
import { registryHosts, shallowFiles, TOOLCHAINS } from "../../ecosystems/toolchains.js";
import { realTarget } from "../../platform/real-path.js";
import { settingsIn, splitSetting } from "../../platform/user-settings.js";
import { packageSettingsFiles } from "../../privacy/secrets/credential-files.js";
import { isCredential } from "../../privacy/secrets/variables.js";

const SETTINGS = fromAll(({ userSettings }) => userSettings);
/** Of package managers that have no ecosystem here. */
const OTHER_LOGINS = /^(BUNDLE_|COMPOSER_AUTH$)/i;
/** `${NPM_TOKEN}`, Bun's `$NPM_TOKEN`, Maven's `${env.TOKEN}` and NuGet's `%TOKEN%`. */
const REFERENCE = /(?:\$\{?(?:env\.)?|%(?=\w+%)|"env": ?")(\w+)/g;
const URL_LOGIN = /(?<=:\/\/)[^\s/"']+@/g;

/** Whether a package manager takes a registry or its login from this variable. */
export function isLoginVariable(name: string): boolean {
  return OTHER_LOGINS.test(name) || SETTINGS.some(({ loginVariables }) => loginVariables.test(name));
}

/** The variables that package managers' settings name in the user's checkout; an agent can edit its own tree. */
export function referencedVariables(checkout: string): string[] {
  const projects = shallowFiles(checkout).filter((file) =>
    TOOLCHAINS.some(({ marker }) => marker.test(basename(file))),
  );
  const names = SETTINGS.flatMap(({ projectFiles = [] }) => projectFiles);
  const folders = new Set([".", ...projects.map(dirname)]);
  const local = [...folders].flatMap((folder) => names.map((name) => join(checkout, folder, name)));
  // Git's settings refer to variables only in aliases and helpers.
  const own = packageSettingsFiles().filter((path) => !isGitSettings(path));
  return settingsIn([...own, ...local], REFERENCE);
}

export function isGitSettings(path: string): boolean {
  return (
    /gitconfig(\.local)?$|\/git\/config$/.test(path) ||
    path === realTarget(process.env.GIT_CONFIG_GLOBAL ?? "/")
  );
}

/** Those of the user's credential files that an install may need. */
export function loginFiles(paths: string[], checkout: string, toolchains: Toolchain[]): string[] {
  const settings = packageSettingsFiles();
  // Some toolchains look for their login in a file that other programs share.
  const isRegistryNetrc = (path: string) => {
    if (!/netrc$/.test(path)) return false;
    const readers = toolchains.filter(({ netrc }) => netrc);
    if (readers.some(({ netrc }) => netrc?.() === "any")) return true;
    const hosts = registryHosts(checkout, readers);
    return settingsIn([path], /\bmachine\s+([\w.-]+)/g).some((host) => hosts.includes(host));
  };
  return paths.filter((path) => settings.includes(path) || isRegistryNetrc(path));
}

export function withoutUrlLogins(text: string): string {
  return text.replace(URL_LOGIN, "");
}

/** The lines of an ini file, less its logins and the settings that would fetch one from a variable. */
export function withoutLogins(lines: string[]): string[] {
  return lines.map(withoutUrlLogins).filter((line) => {
    const [name, value] = splitSetting(line);
    return !isCredential(name, value.replace(/\$\{.*\}/, "its-value"));
  });
}
