import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeScratch } from "../../platform/files.js";
import { gitDirOf } from "../../platform/find-root.js";
import { realTarget } from "../../platform/real-path.js";
import { home, isShellName, platformFolder, settingsIn, splitSetting } from "../../platform/user-settings.js";
import type { Toolchain, UserSettings } from "../ecosystem.js";
import { packageManagerOf, programOf } from "./package-json.js";

const { env } = process;
const YARNRC = [".yarnrc", ".yarnrc.yml"];

const userNpmrc = () => env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? home(".npmrc");
const npmrcFiles = (...checkout: string[]) => [
  ...checkout.map((folder) => join(folder, ".npmrc")),
  userNpmrc(),
  env.npm_config_globalconfig ?? resolve(process.execPath, "../../etc/npmrc"),
];
/** A tree's own .npmrc is left out: the agent can edit it, and would choose what it may write. */
const npmSetting = (key: string) => settingsIn(npmrcFiles(), new RegExp(`^${key}\\s*=(.*)`, "gm"))[0];
const corepackCache = () => env.COREPACK_HOME || join(env.XDG_CACHE_HOME || home(".cache"), "node/corepack");

const npmRegistry = {
  hosts: ["registry.npmjs.org"],
  registries: (checkout: string) => [
    ...[env.npm_config_registry, env.NPM_CONFIG_REGISTRY, env.COREPACK_NPM_REGISTRY],
    ...settingsIn(npmrcFiles(checkout), /^\s*(?:@[\w.-]+:)?registry\s*=(.*)/gm),
  ],
};
const named = (name: string) => ({
  name,
  isChosen: (tree: string) => programOf(packageManagerOf(tree)) === name,
});

export const toolchains: Toolchain[] = [
  {
    name: "npm",
    marker: /^package\.json$/,
    caches: () => [env.npm_config_cache || env.NPM_CONFIG_CACHE || npmSetting("cache") || home(".npm")],
    ...npmRegistry,
    withoutDaemon: () => ({ NX_DAEMON: "false", TURBO_DAEMON: "false" }),
  },
  {
    ...named("pnpm"),
    marker: /^pnpm-(lock|workspace)\.yaml$/,
    caches: () => [
      npmSetting("store-dir") || join(env.PNPM_HOME || platformFolder("data", "pnpm"), "store"),
      platformFolder("cache", "pnpm"),
      corepackCache(),
    ],
    ...npmRegistry,
  },
  {
    ...named("yarn"),
    marker: /^yarn\.lock$/,
    caches: () => [
      env.YARN_CACHE_FOLDER || platformFolder("cache", process.platform === "darwin" ? "Yarn" : "yarn"),
      env.YARN_GLOBAL_FOLDER || home(".yarn/berry"),
      corepackCache(),
    ],
    hosts: ["registry.yarnpkg.com", "repo.yarnpkg.com"],
    registries: (checkout) => [
      ...[env.YARN_NPM_REGISTRY_SERVER, env.YARN_REGISTRY],
      ...settingsIn(
        YARNRC.flatMap((name) => [join(checkout, name), home(name)]),
        /^\s*(?:registry|npmRegistryServer:)(.*)/gm,
      ),
    ],
  },
  {
    ...named("bun"),
    marker: /^bun\.lockb?$/,
    caches: () => [env.BUN_INSTALL_CACHE_DIR || home(".bun/install/cache")],
    ...npmRegistry,
  },
];

export const userSettings: UserSettings = {
  files: `.npmrc $npm_config_userconfig $NPM_CONFIG_USERCONFIG $npm_config_globalconfig $CONFIG/pnpm/rc
    $CONFIG/pnpm/auth.ini .yarnrc .yarnrc.yml .bunfig.toml $CONFIG/.bunfig.toml`,
  loginVariables: /^(p?npm_config_|YARN_(NPM_|REGISTRY)|COREPACK_NPM_|BUN_CONFIG_)/i,
  projectFiles: [".npmrc", ...YARNRC, "bunfig.toml", "pnpm-workspace.yaml"],
  variablePrefixes: ["npm_config_", "yarn_", "bun_config_"],
  proxyFiles: (checkout) => [...npmrcFiles(checkout), ...YARNRC.map((name) => home(name))],
  useProxy: () => ({ NODE_USE_ENV_PROXY: "1" }),

  // The settings go in a file, but their logins travel in variables, so as not to be on disk.
  forChecks(checkout, tree, isCredential) {
    const { own, more } = npmSettings(checkout, existsSync(join(tree, ".npmrc")), env);
    if (more.length === 0) return {};
    const file = join(gitDirOf(tree), "cst-npmrc");
    const variables = useNpmrc(file);
    const lines = [...own, ...more].map((line, index) => {
      const [name, value] = splitSetting(line);
      if (value.includes("${") || !isCredential(name, value)) return line;
      variables[`CST_NPM_LOGIN_${index}`] = value;
      return `${name}=\${CST_NPM_LOGIN_${index}}`;
    });
    writeScratch(file, `${lines.join("\n")}\n`);
    return variables;
  },

  forAgent(agent) {
    const npmrc = join(agent.tree, ".npmrc");
    const isReadable = existsSync(npmrc) && !agent.denyRead.includes(npmrc);
    const { own, more } = npmSettings(agent.checkout, isReadable, agent.env);
    const needsCopy =
      more.length > 0 ||
      agent.hiddenSettings.includes(realTarget(userNpmrc())) ||
      agent.removedVariables.some((name) => own.some((line) => line.includes(`\${${name}`)));
    return needsCopy ? useNpmrc(agent.saveWithoutLogins("npmrc", [...own, ...more])) : {};
  },
};

/** The lines of an .npmrc that say where packages come from, and how to reach and log in to that place. */
const REGISTRY_SETTING =
  /^\s*(\/\/[^=]+|(@[\w.-]+:)?registry|_auth(Token)?|_password|username|email|always-auth|(ca|cert|key)(file|\[\])?|strict-ssl|(https-|no)?proxy)\s*=/i;

/**
 * The user's npm settings as lines of one file. `more` are those that would not reach a tree by themselves:
 * the registries of an ignored .npmrc in the checkout, and variables such as `npm_config_//host/:_authToken`,
 * which `sh` drops.
 */
function npmSettings(checkout: string, treeHasNpmrc: boolean, variables: NodeJS.ProcessEnv) {
  const lines = (file: string) => settingsIn([file], /^\uFEFF?([^#;\r\n]+=.*)/gm);
  const dropped = Object.entries(variables)
    .filter(([name]) => /^npm_config_/i.test(name) && !isShellName(name))
    .map(([name, value]) => `${name.slice("npm_config_".length)}=${value}`);
  // The file may be the work that is being verified, and a line such as `script-shell=true` passes any check.
  const ignored = treeHasNpmrc
    ? []
    : lines(join(checkout, ".npmrc")).filter((line) => REGISTRY_SETTING.test(line));
  return { own: lines(userNpmrc()), more: [...ignored, ...dropped] };
}

/** Has npm, pnpm and Yarn read this file in place of ~/.npmrc. */
function useNpmrc(path: string): Record<string, string> {
  return { npm_config_userconfig: path, NPM_CONFIG_USERCONFIG: path };
}
