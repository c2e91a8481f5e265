import type { ForgeKind } from "../platform/config/forge.js";
import type { PullRequestRef, Ticket } from "./ticket.js";

/** A repository on a forge. */
export interface HostedRepository {
  kind: ForgeKind;
  /** The server's address; on Azure DevOps, the organisation's. */
  site: string;
  /** `owner/repository`, `group/subgroup/project` or `project/repository`. */
  path: string;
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

/** Whom to ask the forge about. */
export interface Account {
  id: string;
  /** A program's, by the look of it. */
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

/** What differs between GitHub, GitLab and Azure DevOps. */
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

export interface Forge extends ForgeApi, Remotes {
  signal: AbortSignal | undefined;
}
