import { CstError } from "../../text/errors.js";
import { parseAddress } from "../address.js";
import type { Board, ForgeDefinition } from "../forge.js";
import { azureOrganisation, azureRepository, workItemAt } from "./addresses.js";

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
