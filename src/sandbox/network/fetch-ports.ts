import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { cargoHome, home, npmrcFiles, platformFolder, settingsIn } from "../../platform/user-settings.js";
import { ECOSYSTEMS } from "../confine/ecosystems.js";
import { registryUrls } from "../confine/registries.js";
import { isHostAddress } from "./host.js";
import { type Endpoint, endpointOf } from "./tunnel.js";

/**
 * The ports on which the user has a registry or a proxy on this machine itself, of those that are `listening`.
 * The settings come from the user's side: an agent could point the tree's own at their database.
 */
export async function fetchPorts(checkout: string, listening: Set<number>) {
  const endpoints = [
    ...registryUrls(checkout, ECOSYSTEMS).map(endpointOf),
    ...mirrors(),
    ...proxies(checkout),
  ];
  const ports: number[] = [];
  for (const { host, port } of endpoints)
    if (listening.has(port) && (await isThisMachine(host))) ports.push(port);
  return ports;
}

async function isThisMachine(host: string): Promise<boolean> {
  if (isIP(host)) return isHostAddress(host);
  // Only names that the machine resolves by itself: asking about a public registry would delay every command.
  const names = [
    hostname(),
    ...settingsIn(["/etc/hosts"], /^([^#\n]+)/gm).flatMap((line) => line.split(/\s+/)),
  ];
  if (/(^|\.)localhost$/.test(host)) return true;
  if (!names.includes(host)) return false;
  return (await lookup(host, { all: true }).catch(() => [])).some(({ address }) => isHostAddress(address));
}

/** Such as CARGO_REGISTRIES_OURS_INDEX, PIP_FIND_LINKS and ELECTRON_MIRROR. */
function mirrors(): Endpoint[] {
  return Object.entries(process.env)
    .filter(([name]) => /^(npm_config|yarn|bun_config|pip|uv|poetry|cargo|rustup)_|_mirror$/i.test(name))
    .flatMap(([, value]) => value?.match(/https?:\/\/[^\s,]+/g) ?? [])
    .filter((url) => URL.canParse(url))
    .map((url) => endpointOf(new URL(url)));
}

function proxies(checkout: string): Endpoint[] {
  const { env } = process;
  const files = [
    ...npmrcFiles(checkout),
    ...[".yarnrc", ".yarnrc.yml", ".gitconfig", ".curlrc", ".wgetrc", ".pip/pip.conf"].map((name) =>
      home(name),
    ),
    ...["pip/pip.conf", "git/config"].map((name) => platformFolder("config", name)),
    ...[env.PIP_CONFIG_FILE, "/etc/pip.conf", "/etc/gitconfig", join(checkout, ".git/config")],
    ...[cargoHome("config.toml"), cargoHome("config")],
  ];
  const addresses = [
    ...Object.keys(env)
      .filter((name) => /^(npm_config_|yarn_|pip_|cargo_)?((https?|all|ftp)[-_])?proxy$/i.test(name))
      .map((name) => env[name] ?? ""),
    ...settingsIn(files, /^\s*(?:--)?(?:https?[-_]?)?proxy[\s=:"']+([^\s"']+)/gim),
    ...javaProxies(),
  ];
  return addresses
    .map((address) => (address.includes("://") ? address : `http://${address}`))
    .filter((url) => URL.canParse(url))
    .map((url) => endpointOf(new URL(url)));
}

/** Maven and the JVM name a proxy's host and its port apart. */
function javaProxies(): string[] {
  const { JAVA_TOOL_OPTIONS, MAVEN_OPTS, GRADLE_OPTS, GRADLE_USER_HOME } = process.env;
  const properties = [
    ...[JAVA_TOOL_OPTIONS, MAVEN_OPTS, GRADLE_OPTS],
    ...settingsIn([join(GRADLE_USER_HOME || home(".gradle"), "gradle.properties")], /^(systemProp.*)/gm),
  ].join("\n");
  const property = (name: string) => new RegExp(`${name}\\s*=\\s*(\\S+)`).exec(properties)?.[1] ?? "";
  const element = (xml: string, name: string) => new RegExp(`<${name}>\\s*([^<\\s]+)`).exec(xml)?.[1] ?? "";
  return [
    ...["http.proxy", "https.proxy", "socksProxy"].map(
      (kind) => `${property(`${kind}Host`)}:${property(`${kind}Port`)}`,
    ),
    ...settingsIn([home(".m2/settings.xml")], /<proxy>([\s\S]*?)<\/proxy>/g).map(
      (xml) => `${element(xml, "host")}:${element(xml, "port")}`,
    ),
  ];
}
