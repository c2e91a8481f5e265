import type { ForgeKind } from "../platform/config/forge.js";
import type { HostedRepository } from "./forge.js";

export interface Address {
  /** With the port only for http and https: an ssh port says nothing about the web server's. */
  host: string;
  scheme: "http" | "https" | "ssh";
  segments: string[];
}

const SSH_GATEWAYS: Record<string, string> = {
  "ssh.github.com": "github.com",
  "www.github.com": "github.com",
  "altssh.gitlab.com": "gitlab.com",
};

/** Reads a URL or git's `user@host:path`; undefined for a local path. Any login in it is dropped. */
export function parseAddress(text: string): Address | undefined {
  const spelled = text.includes("://") ? text : text.replace(/^([^/:]{2,}):\/?/, "ssh://$1/");
  if (!/^(https?|ssh|git|git\+ssh):\/\//i.test(spelled) || !URL.canParse(spelled)) return undefined;
  const url = new URL(spelled);
  const scheme = url.protocol === "http:" ? "http" : url.protocol === "https:" ? "https" : "ssh";
  const host = (scheme === "ssh" ? url.hostname : url.host).toLowerCase();
  try {
    const segments = url.pathname.split("/").filter(Boolean).map(decodeURIComponent);
    return { host: SSH_GATEWAYS[host] ?? host, scheme, segments };
  } catch {
    return undefined;
  }
}

/** The kind of forge that an address gives away, or that the environment says its host is. */
export function kindOf({ host, segments }: Address, env = process.env): ForgeKind | undefined {
  const isNamedBy = (...names: string[]) =>
    names.some((name) => env[name]?.toLowerCase().replace(/^https?:\/\/|\/$/g, "") === host);
  if (/(^|\.)(dev\.azure|visualstudio)\.com$/.test(host) || segments.includes("_git")) return "azure";
  if (isNamedBy("GH_HOST", "GITHUB_SERVER_URL")) return "github";
  if (isNamedBy("GITLAB_HOST", "CI_SERVER_URL")) return "gitlab";
  if (/(^|\.)github\.|\.ghe\.com$/.test(host)) return "github";
  return /(^|\.)gitlab\./.test(host) ? "gitlab" : undefined;
}

export function placeOf(address: Address, kind: ForgeKind): HostedRepository | undefined {
  if (kind === "azure") return azurePlace(address);
  const { segments } = address;
  if (segments.length < 2 || (kind === "github" && segments.length > 2)) return undefined;
  return { kind, site: originOf(address), path: segments.join("/").replace(/\.git$/, "") };
}

/** An Azure DevOps organisation's address, and the segments below it. */
export function azureOrganisation(address: Address): { site: string; rest: string[] } {
  const { host, segments } = address;
  const legacy = /^(.+)\.visualstudio\.com$/.exec(host)?.[1];
  if (legacy) {
    const rest = segments.slice(segments[0]?.toLowerCase() === "defaultcollection" ? 1 : 0);
    return { site: `https://${legacy}.visualstudio.com`, rest };
  }
  // A server of one's own may sit in a folder, so its collection is whatever precedes the project.
  const service = segments.findIndex((segment) => /^_(git|workitems|boards|backlogs|sprints)$/.test(segment));
  const depth = host === "dev.azure.com" ? 1 : service < 0 ? segments.length : Math.max(1, service - 1);
  return {
    site: [originOf(address), ...segments.slice(0, depth).map(encodeURIComponent)].join("/"),
    rest: segments.slice(depth),
  };
}

export function originOf({ scheme, host }: Address): string {
  return `${scheme === "http" ? "http" : "https"}://${host}`;
}

/** One spelling for all the addresses of a site. */
export function siteKey(site: string): string {
  return site
    .toLowerCase()
    .replace(/^https?:\/\//, "")
    .replace(/^(.+)\.visualstudio\.com$/, "dev.azure.com/$1");
}

export function sameSite(a: HostedRepository, b: HostedRepository): boolean {
  return a.kind === b.kind && siteKey(a.site) === siteKey(b.site);
}

export function sameRepository(a: HostedRepository, b: HostedRepository): boolean {
  return sameSite(a, b) && a.path.toLowerCase() === b.path.toLowerCase();
}

function azurePlace(address: Address): HostedRepository | undefined {
  const [version, organisation, ...below] = address.segments;
  if (address.scheme === "ssh" && version === "v3" && below.length === 2) {
    return { kind: "azure", site: `https://dev.azure.com/${organisation}`, path: below.join("/") };
  }
  const { site, rest } = azureOrganisation(address);
  const repository = rest.at(-1);
  if (!rest.slice(0, -1).includes("_git")) return undefined;
  // The project is left out of the URL when the repository has its name.
  return { kind: "azure", site, path: `${rest[0] === "_git" ? repository : rest[0]}/${repository}` };
}
