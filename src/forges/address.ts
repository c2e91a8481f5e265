export interface Address {
  /** With the port only for http and https: an ssh port says nothing about the web server's. */
  host: string;
  scheme: "http" | "https" | "ssh";
  segments: string[];
}

/** Reads a URL or git's `user@host:path`; undefined for a local path. Any login in it is dropped. */
export function parseAddress(text: string): Address | undefined {
  const spelled = text.includes("://") ? text : text.replace(/^([^/:]{2,}):\/?/, "ssh://$1/");
  if (!/^(https?|ssh|git|git\+ssh):\/\//i.test(spelled) || !URL.canParse(spelled)) return undefined;
  const url = new URL(spelled);
  const scheme = url.protocol === "http:" ? "http" : url.protocol === "https:" ? "https" : "ssh";
  const host = (scheme === "ssh" ? url.hostname : url.host).toLowerCase();
  try {
    const segments = url.pathname.split("/").filter(Boolean).map(decodeURIComponent);
    return { host, scheme, segments };
  } catch {
    return undefined;
  }
}

export function originOf({ scheme, host }: Address): string {
  return `${scheme === "http" ? "http" : "https"}://${host}`;
}

/** The repository that an address names with all of its path. */
export function repositoryByPath(address: Address): { site: string; path: string } {
  return { site: originOf(address), path: address.segments.join("/").replace(/\.git$/, "") };
}
