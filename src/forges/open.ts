import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { openAzure } from "./azure/pull-requests.js";
import type { Forge, TicketContent } from "./forge.js";
import { readGithubIssue } from "./github/issue.js";
import { openGithub } from "./github/pull-requests.js";
import { readGitlabIssue } from "./gitlab/issue.js";
import { openGitlab } from "./gitlab/pull-requests.js";
import { chooseRemotes } from "./remotes.js";
import type { TicketAddress } from "./ticket-address.js";

const CONNECT = { github: openGithub, gitlab: openGitlab, azure: openAzure };

/**
 * The forge that this repository's pull requests go to, proven to answer the user's CLI. `signal` ends
 * whatever the forge is later asked to do.
 */
export async function openForge(
  repository: Repository,
  config: Config,
  signal?: AbortSignal,
): Promise<Forge> {
  const remotes = await chooseRemotes(repository, config);
  return { ...(await CONNECT[remotes.base.kind](remotes, signal)), ...remotes, signal };
}

/** A ticket need not be on the forge that holds the code. */
export async function readTicket(
  address: TicketAddress,
  config: Config,
  signal?: AbortSignal,
): Promise<TicketContent> {
  switch (address.kind) {
    case "github":
      return readGithubIssue(address, signal);
    case "gitlab":
      return readGitlabIssue(address, signal);
    case "azure": {
      // Only work items need the HTML parser.
      const { readWorkItem } = await import("./azure/work-item.js");
      return readWorkItem(address, config.adoFields, signal);
    }
  }
}

/** For work that comes before any spend: whatever fails in it is a fault of the set-up. */
export async function asSetUp<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof CstError ? new CstError(error.code, error.message, error.hint, 2) : error;
  }
}
