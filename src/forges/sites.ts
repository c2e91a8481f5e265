import type { ForgeKind } from "../platform/config/forge.js";
import { type Address, parseAddress } from "./address.js";
import type { HostedRepository } from "./forge.js";
import { ALL_FORGES, FORGES } from "./index.js";

type Site = Pick<HostedRepository, "kind" | "site">;

/** An address, with the host that a gateway such as ssh.github.com stands for. */
export function readAddress(text: string): Address | undefined {
  const address = parseAddress(text);
  const aliases = new Map(ALL_FORGES.flatMap(({ hostAliases }) => Object.entries(hostAliases)));
  return address && { ...address, host: aliases.get(address.host) ?? address.host };
}

/** The forge that the environment says an address's host is, or else that the address gives away. */
export function forgeKindOf(address: Address): ForgeKind | undefined {
  const namesHost = (name: string) =>
    process.env[name]?.toLowerCase().replace(/^https?:\/\/|\/$/g, "") === address.host;
  const named = ALL_FORGES.find(({ hostVariables }) => hostVariables.some(namesHost));
  return (named ?? ALL_FORGES.find((forge) => forge.recognises(address)))?.kind;
}

export function repositoryAt(address: Address, kind: ForgeKind): HostedRepository | undefined {
  const repository = FORGES[kind].repositoryAt(address);
  return repository && { kind, ...repository };
}

export function isPublicSite({ kind, site }: Site): boolean {
  return FORGES[kind].publicSite.test(site);
}

/** One spelling for all the addresses of a site. */
export function siteKey({ kind, site }: Site): string {
  return FORGES[kind].siteKey(site.toLowerCase().replace(/^https?:\/\//, ""));
}

export function sameSite(a: Site, b: Site): boolean {
  return a.kind === b.kind && siteKey(a) === siteKey(b);
}

export function sameRepository(a: HostedRepository, b: HostedRepository): boolean {
  return sameSite(a, b) && a.path.toLowerCase() === b.path.toLowerCase();
}
