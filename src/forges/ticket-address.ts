import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { clip } from "../text/text.js";
import type { HostedRepository } from "./forge.js";
import { chooseRemotes, knownRemotes } from "./remotes.js";
import { azureOrganisation, kindOf, originOf, parseAddress, sameSite } from "./sites.js";

export interface TicketAddress extends HostedRepository {
  number: number;
}

/** The services that are open to the whole world. */
export const PUBLIC_SITES =
  /^https:\/\/(github\.com|gitlab\.com|dev\.azure\.com\/[^/]+|[^/]+\.visualstudio\.com)$/;

/** Where `12`, `#12`, `AB#12` or a URL points. */
export async function locateTicket(
  repository: Repository,
  config: Config,
  ref: string,
): Promise<TicketAddress> {
  const [, boards, digits] = /^(?:(AB)?#)?([1-9]\d{0,9})$/i.exec(ref.trim()) ?? [];
  const organisation = configuredOrganisation(config);
  if (digits) {
    const number = Number(digits);
    if (boards && organisation) return { ...organisation, number };
    const base = await chooseRemotes(repository, config).then(
      (remotes) => remotes.base,
      (error) => (organisation && error.code === "forge-unknown" ? organisation : Promise.reject(error)),
    );
    if (base.kind === "azure") return { kind: "azure", site: (organisation ?? base).site, path: "", number };
    if (!boards) return { kind: base.kind, site: base.site, path: base.path, number };
    throw new CstError(
      "ado-org-missing",
      `${ref} is an Azure DevOps work item, but no organisation is set.`,
      'Give its URL, or set "adoOrg" in .cst/config.json.',
    );
  }

  const address = parseTicketUrl(ref.trim());
  if (!address) {
    throw new CstError(
      "ticket-invalid",
      `"${clip(ref, 200)}" does not name an issue or a work item.`,
      "Give a number such as 12, or a URL such as https://github.com/OWNER/REPO/issues/12",
    );
  }
  // These tools send the token in the environment to whichever host they are pointed at.
  const trusted = [...(await knownRemotes(repository, config)), ...(organisation ? [organisation] : [])];
  const known = trusted.find((place) => sameSite(place, address));
  if (known) return { ...address, site: known.site };
  if (PUBLIC_SITES.test(address.site)) return address;
  throw new CstError(
    "ticket-elsewhere",
    `${address.site} is not the server of any remote here, so cst will not send your login to it.`,
    'Add a remote on that server, or for Azure DevOps set "adoOrg" in .cst/config.json.',
  );
}

function parseTicketUrl(text: string): TicketAddress | undefined {
  const address = /^https?:\/\//i.test(text) ? parseAddress(text) : undefined;
  if (!address) return undefined;
  const path = address.segments.join("/");
  const site = originOf(address);
  // A work item opened from a board or a backlog is named in the query.
  const item =
    /\/_workitems\/edit\/(\d+)$/.exec(`/${path}`)?.[1] ??
    (/\/_\w+/.test(`/${path}`) ? /[?&](?:workitem|id)=(\d+)/i.exec(text)?.[1] : undefined);
  if (item) return { kind: "azure", site: azureOrganisation(address).site, path: "", number: Number(item) };
  const [, project, dash, number] =
    /^([\w.-]+(?:\/\w[\w.-]*|\/\.\w[\w.-]*)+)(\/-)?\/(?:issues|work_items)\/(\d+)$/.exec(path) ?? [];
  if (!project) return undefined;
  const kind = dash || project.split("/").length > 2 || kindOf(address) === "gitlab" ? "gitlab" : "github";
  return { kind, site, path: project, number: Number(number) };
}

function configuredOrganisation({ adoOrg }: Config): HostedRepository | undefined {
  const address = adoOrg && parseAddress(adoOrg.includes("://") ? adoOrg : `https://dev.azure.com/${adoOrg}`);
  return address ? { kind: "azure", site: azureOrganisation(address).site, path: "" } : undefined;
}
