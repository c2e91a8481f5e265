import type { Forge, Remotes } from "../../forges/forge.js";
import { FORGES } from "../../forges/index.js";
import { isPublicSite, sameRepository, sameSite } from "../../forges/sites.js";
import type { Ticket } from "../../forges/ticket.js";
import { loadConfig } from "../../platform/config/load.js";
import type { Repository } from "../../platform/repository.js";
import { asExpected } from "../../text/errors.js";
import { oneLine } from "../../text/text.js";

/**
 * Whether everyone who will see the branch and the pull request can read the ticket too. In doubt they
 * cannot, as where it is not known which repository the work will go to.
 */
export function isShared(ticket: Ticket, remotes: Remotes | undefined): boolean {
  if (ticket.confidential || ticket.withheld) return false;
  if (ticket.public && isPublicSite(ticket)) return true;
  if (!remotes || !sameSite(ticket, remotes.base)) return false;
  if (ticket.public) return true;
  const { base, head } = remotes;
  // A fork has readers of its own.
  if (!sameRepository(base, head)) return false;
  return FORGES[ticket.kind].tickets.isReadableFrom(ticket, base.path);
}

/**
 * The ticket as the forge has it now: since a run began, it may have been moved or made confidential.
 * Undefined when it has to count as private.
 */
export async function rereadTicket(repository: Repository, forge: Forge, ticket: Ticket) {
  // A saved run may name any server, and the CLI would send its token there.
  const mayAsk = sameSite(ticket, forge.base) || isPublicSite(ticket);
  if (ticket.confidential || ticket.withheld || !mayAsk) return undefined;
  const { kind, site, path, number } = ticket;
  try {
    const config = loadConfig(repository.root);
    return (await FORGES[kind].readTicket({ kind, site, path, number }, config, forge.signal)).ticket;
  } catch (error) {
    // The token that publishes may have no right to read issues. Then what was known at the start still holds.
    return asExpected(error).code !== "forge-not-found" && ticket.withheld === false ? ticket : undefined;
  }
}

/** The ticket as it may be named to people who cannot read it. */
export function asWithheld(ticket: Ticket): Ticket {
  const noun = ticket.confidential ? "Confidential issue" : FORGES[ticket.kind].tickets.noun;
  return { ...ticket, title: `${noun} ${ticket.number}`, withheld: true };
}

export function asShared(ticket: Ticket): Ticket {
  return { ...ticket, title: oneLine(ticket.title), withheld: false };
}
