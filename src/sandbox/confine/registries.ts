import { join } from "node:path";
import {
  cargoHome,
  goSetting,
  home,
  npmrcFiles,
  platformFolder,
  settingsIn,
} from "../../platform/user-settings.js";
import type { Ecosystem } from "./ecosystems.js";

/**
 * The hosts that the user's package managers fetch from. `checkout` is the user's, never the agent's tree,
 * whose config files the agent could point anywhere.
 */
export function registryHosts(checkout: string, ecosystems: Ecosystem[]): string[] {
  const hosts = ecosystems.flatMap((ecosystem) => [
    ...registriesOf(ecosystem, checkout).standard,
    ...registryUrls(checkout, [ecosystem]).map(({ hostname }) => hostname),
  ]);
  // Claude Code drops all its settings, the guard included, over one value that it finds malformed.
  return [...new Set(hosts)].filter((host) => /^[\w.-]+$/.test(host));
}

/** The registries that the user has named in a package manager's settings. */
export function registryUrls(checkout: string, ecosystems: Ecosystem[]): URL[] {
  return ecosystems
    .flatMap((ecosystem) => registriesOf(ecosystem, checkout).configured)
    .flatMap((value) => value?.match(/https?:\/\/[^\s"',|<]+/g) ?? [])
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url));
}

function registriesOf(
  ecosystem: Ecosystem,
  checkout: string,
): { standard: string[]; configured: (string | undefined)[] } {
  const { env } = process;
  const local = (name: string) => join(checkout, name);
  switch (ecosystem) {
    case "npm":
    case "pnpm":
    case "bun":
      return {
        standard: ["registry.npmjs.org"],
        configured: [
          env.npm_config_registry,
          env.NPM_CONFIG_REGISTRY,
          env.COREPACK_NPM_REGISTRY,
          ...settingsIn(npmrcFiles(checkout), /^\s*(?:@[\w.-]+:)?registry\s*=(.*)/gm),
        ],
      };
    case "yarn":
      return {
        standard: ["registry.yarnpkg.com", "repo.yarnpkg.com"],
        configured: [
          env.YARN_NPM_REGISTRY_SERVER,
          env.YARN_REGISTRY,
          ...settingsIn(
            [".yarnrc", ".yarnrc.yml"].flatMap((name) => [local(name), home(name)]),
            /^\s*(?:registry|npmRegistryServer:)(.*)/gm,
          ),
        ],
      };
    case "python":
    case "uv":
    case "poetry":
      return {
        standard: ["pypi.org", "files.pythonhosted.org"],
        configured: [
          env.PIP_INDEX_URL,
          env.PIP_EXTRA_INDEX_URL,
          env.UV_INDEX,
          env.UV_INDEX_URL,
          env.UV_DEFAULT_INDEX,
          ...settingsIn(
            [
              env.PIP_CONFIG_FILE,
              "/etc/pip.conf",
              home(".pip/pip.conf"),
              home(".config/pip/pip.conf"),
              platformFolder("config", "pip/pip.conf"),
              home(".config/uv/uv.toml"),
              ...["uv.toml", "pyproject.toml", "requirements.txt"].map(local),
            ],
            /^(?:--)?(?:(?:extra[-_])?index[-_]url|\[\[(?:tool\.)?(?:uv\.index|poetry\.source|index)\]\][^[]*?url)(.*(?:\n[ \t]+.*)*)/gm,
          ),
        ],
      };
    case "go":
      return { standard: ["proxy.golang.org", "sum.golang.org"], configured: [goSetting("GOPROXY")] };
    case "cargo":
      return {
        standard: ["index.crates.io", "static.crates.io"],
        configured: settingsIn(
          [cargoHome("config.toml"), cargoHome("config"), local(".cargo/config.toml")],
          /^\s*(?:registry|index)\s*=(.*)/gm,
        ),
      };
    case "maven":
      return {
        standard: ["repo.maven.apache.org"],
        configured: settingsIn(
          [home(".m2/settings.xml"), local("pom.xml")],
          /<(?:mirror|repository|pluginRepository)>[\s\S]*?<url>([^<]*)/g,
        ),
      };
    case "gradle":
      return {
        standard: [
          "repo.maven.apache.org",
          "plugins.gradle.org",
          "plugins-artifacts.gradle.org",
          "dl.google.com",
        ],
        configured: settingsIn(
          [home(".gradle/init.gradle"), local("settings.gradle"), local("build.gradle")].flatMap((file) => [
            file,
            `${file}.kts`,
          ]),
          /maven\s*[({][^}]*?(https?:[^"']+)/g,
        ),
      };
    case "dotnet":
      return {
        standard: ["api.nuget.org"],
        configured: settingsIn(
          [home(".nuget/NuGet/NuGet.Config"), ...["nuget.config", "NuGet.config", "NuGet.Config"].map(local)],
          /<add [^>]*value="(http[^"]*)/g,
        ),
      };
    case "dart":
      return { standard: ["pub.dev"], configured: [env.PUB_HOSTED_URL] };
  }
}
