import { CstError } from "../../text/errors.js";
import { type Address, originOf, parseAddress } from "../address.js";
import type { Board, ForgeDefinition } from "../forge.js";

const board: Board = {
  prefix: "AB",
  setting: "adoOrg",
  site({ adoOrg }) {
    const address =
      adoOrg && parseAddress(adoOrg.includes("://") ? adoOrg : `https://dev.azure.com/${adoOrg}`);
    return address ? azureOrganisation(address).site : undefined;
  },
  siteMissing: (ref) =>
    new CstError(
      "ado-org-missing",
      `${ref} is an Azure DevOps work item, but no organisation is set.`,
      'Give its URL, or set "adoOrg" in .cst/config.json.',
    ),
};

export const azure: ForgeDefinition = {
  name: "Azure DevOps",
  publicSite: /^https:\/\/(dev\.azure\.com\/[^/]+|[^/]+\.visualstudio\.com)$/,
  hostVariables: [],
  logins: ".azure $AZURE_CONFIG_DIR",
  hostAliases: {},
  recognises: ({ host, segments }) =>
    /(^|\.)(dev\.azure|visualstudio)\.com$/.test(host) || segments.includes("_git"),
  siteKey: (site) => site.replace(/^(.+)\.visualstudio\.com$/, "dev.azure.com/$1"),
  repositoryAt: azureRepository,
  ticketAt: workItemAt,
  tickets: {
    noun: "Work item",
    board,
    // A project's members read its work items, and only a work item's URL names its project.
    isReadableFrom({ url }, path) {
      const address = parseAddress(url);
      const project = address && azureOrganisation(address).rest[0];
      return project?.toLowerCase() === path.split("/")[0]?.toLowerCase();
    },
    // GitHub's Azure Boards app links by the prefix.
    link: ({ number, url }, { kind }) => `Work item: ${kind === "github" ? `AB#${number} ` : ""}${url}`,
  },
  // az cannot open a pull request from a fork.
  takesForks: false,
  lendLogin: () => [],
  triggers: [],
  // Each task has a log of its own.
  jobLog: { noise: /^##\[(group|endgroup|section)\]|\/home\/vsts\/work\/\d+\/s\//g },
  open: async (remotes, signal) => (await import("./pull-requests.js")).openAzure(remotes, signal),
  readTicket: async (address, { adoFields }, signal) =>
    (await import("./work-item.js")).readWorkItem(address, adoFields, signal),
};

/** An Azure DevOps organisation's address, and the segments below it. */
function azureOrganisation(address: Address): { site: string; rest: string[] } {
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

function azureRepository(address: Address) {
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

function workItemAt(address: Address, url: string) {
  const path = `/${address.segments.join("/")}`;
  // A work item opened from a board or a backlog is named in the query.
  const item =
    /\/_workitems\/edit\/(\d+)$/.exec(path)?.[1] ??
    (/\/_\w+/.test(path) ? /[?&](?:workitem|id)=(\d+)/i.exec(url)?.[1] : undefined);
  return item ? { site: azureOrganisation(address).site, path: "", number: Number(item) } : undefined;
}
