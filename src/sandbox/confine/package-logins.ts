import { basename, dirname, join } from "node:path";
import type { Env } from "../../claude/settings/files.js";
import { realTarget } from "../../platform/real-path.js";
import { goSetting, npmrcFiles, settingsIn } from "../../platform/user-settings.js";
import { packageSettingsFiles } from "../../privacy/secrets/credential-files.js";
import { isCredential } from "../../privacy/secrets/variables.js";
import { type Ecosystem, shallowFiles } from "./ecosystems.js";
import { registryHosts } from "./registries.js";

/** The variables from which package managers take a registry and its login. Those for publishing are not. */
const LOGIN_VARIABLE =
  /^(p?npm_config_|YARN_(NPM_|REGISTRY)|COREPACK_NPM_|BUN_CONFIG_|PIP_|PIPENV_|UV_(?!PUBLISH)|POETRY_HTTP_BASIC_|PDM_PYPI_|CARGO_REGISTRIES_|GO(PROXY|AUTH)$|ORG_GRADLE_PROJECT_(?!signing)|MVNW_|NuGetPackageSourceCredentials_|VSS_NUGET_|BUNDLE_|COMPOSER_AUTH$|PUB_HOSTED_URL$)/i;
/** A project's own files that may take a login from a variable. */
const PROJECT_SETTINGS = [
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml", "requirements.txt"],
  ...["Pipfile", ".mvn/settings.xml", "nuget.config", "NuGet.config", "NuGet.Config"],
];
/** `${NPM_TOKEN}`, Bun's `$NPM_TOKEN`, Maven's `${env.TOKEN}` and NuGet's `%TOKEN%`. */
const REFERENCE = /(?:\$\{?(?:env\.)?|%(?=\w+%)|"env": ?")(\w+)/g;
const URL_LOGIN = /(?<=:\/\/)[^\s/"']+@/g;

export function isShellName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

export function isLoginVariable(name: string): boolean {
  return LOGIN_VARIABLE.test(name);
}

/** The variables that package managers' settings name. They are the user's settings: an agent can edit its tree's. */
export function referencedVariables(checkout: string): string[] {
  const projects = shallowFiles(checkout).filter((file) => basename(file) === "package.json");
  const local = [".", ...projects.map(dirname)].flatMap((folder) =>
    PROJECT_SETTINGS.map((name) => join(checkout, folder, name)),
  );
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
export function loginFiles(paths: string[], checkout: string, ecosystems: Ecosystem[]): string[] {
  const settings = packageSettingsFiles();
  // pip, uv and Go look for their login in a file that other programs share.
  const isRegistryNetrc = (path: string) => {
    if (!/netrc$/.test(path)) return false;
    if (ecosystems.includes("go") && goSetting("GOPRIVATE")) return true;
    const readers = ecosystems.filter((name) => ["python", "uv", "poetry", "go"].includes(name));
    const hosts = registryHosts(checkout, readers);
    return settingsIn([path], /\bmachine\s+([\w.-]+)/g).some((host) => hosts.includes(host));
  };
  return paths.filter((path) => settings.includes(path) || isRegistryNetrc(path));
}

/** The lines of an .npmrc that say where packages come from, and how to reach and log in to that place. */
const REGISTRY_SETTING =
  /^\s*(\/\/[^=]+|(@[\w.-]+:)?registry|_auth(Token)?|_password|username|email|always-auth|(ca|cert|key)(file|\[\])?|strict-ssl|(https-|no)?proxy)\s*=/i;

/**
 * The user's npm settings as lines of one file. `more` are those that would not reach a tree by themselves:
 * the registries of an ignored .npmrc in the checkout, and variables such as `npm_config_//host/:_authToken`, which `sh` drops.
 */
export function npmSettings(
  checkout: string,
  treeHasNpmrc: boolean,
  env: Env,
): { own: string[]; more: string[] } {
  const lines = (file: string | undefined) => settingsIn([file], /^\uFEFF?([^#;\r\n]+=.*)/gm);
  const variables = Object.entries(env)
    .filter(([name]) => /^npm_config_/i.test(name) && !isShellName(name))
    .map(([name, value]) => `${name.slice("npm_config_".length)}=${value}`);
  // The file may be the work that is being verified, and a line such as `script-shell=true` passes any check.
  const ignored = (treeHasNpmrc ? [] : lines(join(checkout, ".npmrc"))).filter((line) =>
    REGISTRY_SETTING.test(line),
  );
  return { own: lines(npmrcFiles(checkout)[1]), more: [...ignored, ...variables] };
}

/** Has npm, pnpm and Yarn read this file in place of ~/.npmrc. */
export function npmrcVariables(path: string): Record<string, string> {
  return { npm_config_userconfig: path, NPM_CONFIG_USERCONFIG: path };
}

/** A `name = value` line in two, without the value's quotes. */
export function splitSetting(line: string): [name: string, value: string] {
  const [, name = "", , value = ""] = /^\s*(.*?)\s*=\s*(["']?)(.*?)\2\s*$/.exec(line) ?? [];
  return [name, value];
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
