import { type Address, originOf } from "../address.js";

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

export function azureRepository(address: Address) {
  const [version, organisation, ...below] = address.segments;
  if (address.scheme === "ssh" && version === "v3" && below.length === 2) {
    return { site: `https://dev.azure.com/${organisation}`, path: below.join("/") };
  }
  const { site, rest } = azureOrganisation(address);
  const repository = rest.at(-1);
  if (!rest.slice(0, -1).includes("_git")) return undefined;
  // The project is left out of the URL when the repository has its name.
  return { site, path: `${rest[0] === "_git" ? repository : rest[0]}/${repository}` };
}

export function workItemAt(address: Address, url: string) {
  const path = `/${address.segments.join("/")}`;
  // A work item opened from a board or a backlog is named in the query.
  const item =
    /\/_workitems\/edit\/(\d+)$/.exec(path)?.[1] ??
    (/\/_\w+/.test(path) ? /[?&](?:workitem|id)=(\d+)/i.exec(url)?.[1] : undefined);
  return item ? { site: azureOrganisation(address).site, path: "", number: Number(item) } : undefined;
}
