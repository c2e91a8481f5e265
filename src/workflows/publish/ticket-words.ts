import type { Forge } from "../../forges/forge.js";
import type { Ticket } from "../../forges/ticket.js";
import { gitList } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { loadSandbox } from "../../sandbox/record.js";
import { CstError } from "../../text/errors.js";
import { slugify, someOf } from "../../text/text.js";
import { isShared, rereadTicket } from "./audience.js";
import type { Draft } from "./draft.js";
import { runsIn } from "./record.js";

/** What may have got into a sandbox's branch before its ticket was known to be private. */
export interface TicketWords {
  /** The pull request's readers can read the ticket, but those of the fork that holds the branch may not. */
  onlyFromFork: boolean;
  titles: string[];
  /** The runs whose commit messages were written while the ticket counted as shared. */
  runs: string[];
}

/** Undefined when all who will see the work can read every ticket that the sandbox's work came from. */
export async function findPrivateWords(repository: Repository, forge: Forge, name: string, ticket?: Ticket) {
  const sandbox = loadSandbox(repository, name);
  const runs = sandbox ? runsIn(repository, sandbox) : [];
  const tickets = [ticket, ...runs.map((run) => run.ticket)].filter((each) => each !== undefined);
  const hidden = new Set(tickets.filter((each) => each.withheld).map(({ url }) => url));
  let onlyFromFork = hidden.size === 0;
  for (const [url, each] of new Map(tickets.map((each) => [each.url, each]))) {
    const now = hidden.has(url) ? undefined : await rereadTicket(repository, forge, each);
    if (!now || !isShared(now, forge)) hidden.add(url);
    onlyFromFork &&= now !== undefined && isShared(now, { base: forge.base, head: forge.base });
  }
  if (hidden.size === 0) return undefined;
  const wasUsed = (each: Ticket | undefined) => each && hidden.has(each.url) && !each.withheld;
  return {
    onlyFromFork,
    titles: tickets.filter(wasUsed).map(({ title }) => title),
    runs: runs.filter((run) => wasUsed(run.ticket)).map(({ id }) => id),
  };
}

/** Whether a text holds one of the titles, also as cst shortens it for a branch's name. */
export function repeatsTitle(text: string, { titles }: TicketWords): boolean {
  const words = `-${slugify(text, 10_000)}-`;
  return titles.some((title) => {
    const slug = slugify(title, 32);
    // A title of one plain word, such as "Crash", would match unrelated messages.
    if (slug === title.toLowerCase()) return false;
    return text.includes(title) || (slug.includes("-") && words.includes(`-${slug}-`));
  });
}

/** A commit cannot be reworded for the push, as the evidence is about that very commit. */
export async function refuseTicketWords({ root }: Repository, draft: Draft, pushed: string | undefined) {
  const { privateWords, base, commit, sandbox } = draft;
  if (!privateWords) return;
  const range = [commit, "--not", base.commit, ...(pushed ? [pushed] : []), "--"];
  const commits = await gitList(root, ["log", "-z", "--no-show-signature", "--format=%h %B", ...range]);
  const telling = commits.filter(
    (text) =>
      repeatsTitle(text, privateWords) || privateWords.runs.some((id) => text.includes(`Cst-Run: ${id}`)),
  );
  if (telling.length === 0) return;
  const inSandbox = `cst sandbox exec ${sandbox.name} -- git`;
  throw new CstError(
    "ticket-private",
    `Nothing was pushed: not all of the pull request's readers may read the ticket, and the messages of these commits may repeat it: ${someOf(telling.map((text) => text.split(" ", 1).join()))}.`,
    [
      "Make one commit in words of your own, then publish that:",
      `${inSandbox} reset --soft ${(pushed ?? base.commit).slice(0, 12)}`,
      `${inSandbox} commit -m MESSAGE`,
      `cst sandbox pr ${sandbox.name}`,
    ].join("\n"),
    1,
  );
}
