import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import { CstError, tolerating } from "../text/errors.js";
import { clip } from "../text/text.js";
import type { HostedRepository, TicketAddress } from "./forge.js";
import { ALL_FORGES, FORGES } from "./index.js";
import { chooseRemotes, knownRemotes } from "./remotes.js";
import { isPublicSite, readAddress, sameSite } from "./sites.js";

const BOARDS = ALL_FORGES.flatMap(({ kind, name, tickets: { board } }) =>
  board ? { ...board, kind, name } : [],
);

/** Where `12`, `#12`, `AB#12` or a URL points. A ticket need not be on the forge that holds the code. */
export async function locateTicket(
  repository: Repository,
  config: Config,
  ref: string,
): Promise<TicketAddress> {
  const [, prefix, digits] = /^(?:([a-z]+)?#)?([1-9]\d{0,9})$/i.exec(ref.trim()) ?? [];
  const board = BOARDS.find((each) => each.prefix === prefix?.toUpperCase());
  if (!digits || (prefix && !board)) return locateByUrl(repository, config, ref);
  const boards = configuredBoards(config);
  const home =
    boards.find(({ kind }) => kind === board?.kind) ?? (await codeHome(repository, config, boards[0]));
  if (board && home.kind !== board.kind) throw board.siteMissing(ref);
  const { kind, site, path } = home;
  const own = FORGES[kind].tickets.board;
  return { kind, site: own?.site(config) ?? site, path: own ? "" : path, number: Number(digits) };
}

/** The repository that pull requests go to. For code that is on no forge, a board stands in. */
async function codeHome(repository: Repository, config: Config, board: HostedRepository | undefined) {
  if (!board) return (await chooseRemotes(repository, config)).base;
  return (await chooseRemotes(repository, config).catch(tolerating("forge-unknown")))?.base ?? board;
}

async function locateByUrl(repository: Repository, config: Config, ref: string): Promise<TicketAddress> {
  const url = ref.trim();
  const address = /^https?:\/\//i.test(url) ? readAddress(url) : undefined;
  // Several forges spell an issue's URL alike, so the site decides between their readings.
  const readings = ALL_FORGES.flatMap(({ kind, ticketAt }) => {
    const found = address && ticketAt(address, url);
    return found ? { kind, ...found } : [];
  });
  if (!readings[0]) {
    throw new CstError(
      "ticket-invalid",
      `"${clip(ref, 200)}" does not name an issue or a work item.`,
      "Give a number such as 12, or a URL such as https://github.com/OWNER/REPO/issues/12",
    );
  }
  // A forge's CLI sends the token in the environment to whichever host it is pointed at.
  const trusted = [...(await knownRemotes(repository, config)), ...configuredBoards(config)];
  for (const reading of readings) {
    const known = trusted.find((each) => sameSite(each, reading));
    if (known || isPublicSite(reading)) return { ...reading, site: (known ?? reading).site };
  }
  const settings = BOARDS.map(({ name, setting }) => `, or for ${name} set "${setting}"`).join("");
  throw new CstError(
    "ticket-elsewhere",
    `${readings[0].site} is not the server of any remote here, so cst will not send your login to it.`,
    `Add a remote on that server${settings} in .cst/config.json.`,
  );
}

function configuredBoards(config: Config): HostedRepository[] {
  return BOARDS.flatMap(({ kind, site }) => {
    const configured = site(config);
    return configured ? { kind, site: configured, path: "" } : [];
  });
}
