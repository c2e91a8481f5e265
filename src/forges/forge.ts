import type { ForgeKind } from "../platform/config/forge.js";
import type { Config } from "../platform/config/schema.js";
import type { CstError } from "../text/errors.js";
import type { Address } from "./address.js";
import type { PullRequestRef, Ticket } from "./ticket.js";

/**
 * All that cst knows of one forge. Each folder here exports one, and `index.ts` lists them. Every part is
 * required. `open` and `readTicket` load their code when called, as the rest is needed without it.
 */
export interface ForgeDefinition {
  /** As in "a GitHub repository". */
  name: string;
  /** Its service that is open to the whole world, where a login may be sent without a remote there. */
  publicSite: RegExp;
  /** Variables that name the host of a server of one's own. */
  hostVariables: string[];
  /**
   * Where its CLI keeps a login, which agents may then not read: paths separated by spaces, each starting in the
   * home folder, in `$CONFIG` or at a variable.
   */
  logins: string;
  /** Hosts that stand for another, such as an ssh gateway. */
  hostAliases: Record<string, string>;
  /** Whether the address alone gives this forge away. */
  recognises(address: Address): boolean;
  /** One spelling for a site that has several. It comes in lower case, without its scheme. */
  siteKey(site: string): string;
  repositoryAt(address: Address): Omit<HostedRepository, "kind"> | undefined;
  ticketAt(address: Address, url: string): Omit<TicketAddress, "kind"> | undefined;
  tickets: TicketRules;
  /** Whether a pull request can come from a fork. */
  takesForks: boolean;
  /** Git settings that lend it the login of the forge's CLI, after git was refused; none if there is no way. */
  lendLogin(remote: Remote, wasForbidden: boolean): string[];
  /** What makes this forge act on a description, beyond what `inert.ts` breaks for all. */
  triggers: RegExp[];
  jobLog: JobLogFormat;
  open(remotes: Remotes, signal?: AbortSignal): Promise<ForgeApi>;
  readTicket(address: TicketAddress, config: Config, signal?: AbortSignal): Promise<TicketContent>;
}

export interface TicketRules {
  /** As in "Issue 12". */
  noun: string;
  /** Set where tickets are numbered for a whole site, and may be about code on another forge. */
  board: Board | undefined;
  /** Whether all who read the repository at `path`, on the ticket's own site, can read the ticket. */
  isReadableFrom(ticket: Ticket, path: string): boolean;
  /** The line by which a pull request links the ticket, and closes it where it can. */
  link(ticket: Ticket, from: { kind: ForgeKind; isSameSite: boolean; isSameRepository: boolean }): string;
}

export interface Board {
  /** As in `AB#12`. */
  prefix: string;
  /** The setting that names its site. */
  setting: keyof Config;
  site(config: Config): string | undefined;
  /** For a reference with the prefix while the setting is absent. */
  siteMissing(ref: string): CstError;
}

/** How a CI job's log marks its steps. Without the optional parts, a log is one step. */
export interface JobLogFormat {
  stepStart?: RegExp;
  stepFailed?: RegExp;
  /** After a failure, ends what is worth reading. */
  nextStep?: RegExp;
  /** Removed from each line: markup, and the runner's folder in paths. */
  noise: RegExp;
}

/** A repository on a forge. */
export interface HostedRepository {
  kind: ForgeKind;
  /** The server's address; on Azure DevOps, the organisation's. */
  site: string;
  /** `owner/repository`, `group/subgroup/project` or `project/repository`. */
  path: string;
}

export interface TicketAddress extends HostedRepository {
  number: number;
}

export interface Remote extends HostedRepository {
  name: string;
  /** What git fetches from: the name, or the push URL where that is another repository. */
  source: string;
}

/** Pull requests go from `head` to `base`, which differ when the branches live in a fork. */
export interface Remotes {
  base: Remote;
  head: Remote;
}

export interface PullRequest extends Omit<PullRequestRef, "repository"> {
  state: "open" | "merged" | "closed";
  title: string;
  body: string;
  commit: string | undefined;
}

/** A comment's author, as the forge's permissions know them. */
export interface Account {
  id: string;
  /** Whether it looks like a bot's. `mayWrite` confirms that where a person could pose as one. */
  isApp: boolean;
}

export interface Comment {
  author: string;
  /** Absent when it was deleted. */
  account?: Account;
  /** Only some of the project's members may read it. */
  internal?: boolean;
  at: string;
  text: string;
}

export interface Thread {
  file?: string;
  line?: number;
  comments: Comment[];
}

export interface FailedJob {
  name: string;
  summary?: string;
  readLog?(onLine: (line: string) => void): Promise<void>;
}

export interface Feedback {
  changeRequests: Comment[];
  /** Only the unresolved ones. */
  threads: Thread[];
  /** People's comments that the forge gives no way to resolve. */
  remarks: Comment[];
  jobs: FailedJob[];
}

export interface TicketContent {
  ticket: Ticket;
  facts: Record<string, string>;
  /** Markdown, by heading. */
  parts: [heading: string, text: string][];
  comments: Comment[];
}

export interface Proposal {
  title: string;
  body: string;
  branch: string;
  target: string;
  /** The ticket's number, when it is on this forge. */
  ticket?: number;
}

/** Any of the comments that open cst's part of a description. */
export const MARKER = /<!-- cst \w+ -->/;

/** One repository's pull requests. */
export interface ForgeApi {
  url: string;
  defaultBranch: string;
  /** In characters. */
  descriptionLimit: number;
  pullRequest(number: number): Promise<PullRequest>;
  /** The open pull request from this branch of the head repository. */
  findByBranch(branch: string): Promise<PullRequest | undefined>;
  /** The user's own open pull request from the head repository whose description holds `marker`. */
  findOwn(marker: string): Promise<PullRequest | undefined>;
  /** Opens a draft. */
  create(proposal: Proposal): Promise<PullRequest>;
  /** Leaves the target, and whether it is a draft, as they are. */
  update(
    existing: PullRequest,
    change: Pick<Proposal, "body" | "ticket"> & { title?: string },
  ): Promise<void>;
  feedback(pullRequest: PullRequest, commit: string): Promise<Feedback>;
  /** Whether an author on this pull request has write access, or is one of the repository's own apps. */
  mayWrite(account: Account, pullRequest: number): Promise<boolean>;
}

/** The forge that a checkout's pull requests go to, proven to answer. */
export interface Forge extends ForgeApi, Remotes {
  signal: AbortSignal | undefined;
}
