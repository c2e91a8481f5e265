import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { fromAll } from "../../ecosystems/registry.js";
import { registryUrls, TOOLCHAINS } from "../../ecosystems/toolchains.js";
import { home, platformFolder, settingsIn } from "../../platform/user-settings.js";
import { isHostAddress } from "./host.js";
import { type Endpoint, endpointOf } from "./tunnel.js";

const PREFIX = `(${fromAll(({ userSettings }) => userSettings?.variablePrefixes).join("|")})`;
const MIRROR_VARIABLE = new RegExp(`^${PREFIX}|_mirror$`, "i");
const PROXY_VARIABLE = new RegExp(`^${PREFIX}?((https?|all|ftp)[-_])?proxy$`, "i");

/**
 * The ports on which the user has a registry or a proxy on this machine itself.
 * The settings come from the user's side: an agent could point the tree's own at their database.
 */
export async function fetchPorts(checkout: string) {
  const endpoints = [
    ...registryUrls(checkout, TOOLCHAINS).map(endpointOf),
    ...mirrors(),
    ...proxies(checkout),
  ];
  const ports: number[] = [];
  for (const { host, port } of endpoints) if (await isThisMachine(host)) ports.push(port);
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
    .filter(([name]) => MIRROR_VARIABLE.test(name))
    .flatMap(([, value]) => value?.match(/https?:\/\/[^\s,]+/g) ?? [])
    .filter((url) => URL.canParse(url))
    .map((url) => endpointOf(new URL(url)));
}

function proxies(checkout: string): Endpoint[] {
  const { env } = process;
  const files = [
    ...[".gitconfig", ".curlrc", ".wgetrc"].map((name) => home(name)),
    ...[platformFolder("config", "git/config"), "/etc/gitconfig", join(checkout, ".git/config")],
    ...fromAll(({ userSettings }) => userSettings?.proxyFiles?.(checkout)),
  ];
  const addresses = [
    ...Object.keys(env)
      .filter((name) => PROXY_VARIABLE.test(name))
      .map((name) => env[name] ?? ""),
    ...settingsIn(files, /^\s*(?:--)?(?:https?[-_]?)?proxy[\s=:"']+([^\s"']+)/gim),
    ...fromAll(({ userSettings }) => userSettings?.proxies?.()),
  ];
  return addresses
    .map((address) => (address.includes("://") ? address : `http://${address}`))
    .filter((url) => URL.canParse(url))
    .map((url) => endpointOf(new URL(url)));
}
