import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import type { Forge } from "../../forges/forge.js";
import { FORGES } from "../../forges/index.js";
import { inert } from "../../forges/inert.js";
import { sameRepository, sameSite } from "../../forges/sites.js";
import type { PullRequestRef, Ticket } from "../../forges/ticket.js";
import { digest } from "../../platform/digest.js";
import { documentPath, userPath, WORK_FOLDER } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { withoutModelWords } from "../../runs/private-ticket.js";
import type { Receipt } from "../../runs/receipt.js";
import { checkTreesFolder } from "../../sandbox/record.js";
import { clip, firstLine, oneLine } from "../../text/text.js";
import { asShared, asWithheld } from "./audience.js";
import { type DescriptionParts, markerFor, partsFromReceipt, renderDescription } from "./description.js";
import { recallPublication } from "./record.js";
import { type BaseCommit, targetOf } from "./target.js";
import { requestIn } from "./ticket.js";
import { findPrivateWords, repeatsTitle } from "./ticket-words.js";

export type Draft = Awaited<ReturnType<typeof draftPullRequest>>;

export interface DraftInput {
  sandbox: { name: string; branch: string; worktree: string };
  base: BaseCommit;
  commit: string;
  task: string;
  receipt?: Receipt;
  ticket?: Ticket;
  known?: PullRequestRef;
  /** In place of the task's first line, and of the branch that the base implies. */
  title?: string;
  target?: string;
}

/** What a pull request for a sandbox would say. Nothing is published. */
export async function draftPullRequest(repository: Repository, forge: Forge, input: DraftInput) {
  const { sandbox, base, commit, task } = input;
  const privateWords = await findPrivateWords(repository, forge, sandbox.name, input.ticket);
  const isShared = !privateWords || privateWords.onlyFromFork;
  const ticket = input.ticket && (privateWords ? asWithheld : asShared)(input.ticket);
  // A sandbox is named after its task, and so may be after the ticket.
  const isNamedAfter =
    privateWords && (privateWords.runs.includes(sandbox.name) || repeatsTitle(sandbox.branch, privateWords));
  const name = isNamedAfter ? `ticket-${digest(sandbox.name, 8)}` : sandbox.name;
  const newBranch = isNamedAfter ? `cst/${name}` : sandbox.branch;
  const receipt =
    input.receipt &&
    (isShared ? input.receipt : { ...withoutModelWords(input.receipt), ...(isNamedAfter && { run: name }) });
  const known = recallPublication(repository, sandbox.name) ?? input.known;
  // The number would name somebody else's pull request in another repository.
  const updates = known?.repository === forge.url ? known : undefined;
  const target = input.target ?? updates?.target ?? (await targetOf(repository, forge, base));
  const safe = (text: string) =>
    inert(withoutLocalPaths(redactSecrets(text), [sandbox.worktree, repository.root]));
  const brief = (text: string, limit: number) => clip(oneLine(safe(text)), limit);
  const content: DescriptionParts = {
    marker: markerFor(input, target),
    link: ticket ? linkTo(ticket, forge) : "",
    request: isShared ? safe(requestIn(task)) : "",
    plan: isShared ? safe(readPlan(sandbox.worktree)) : "",
    ...partsFromReceipt(receipt, safe),
  };
  const subject = isShared ? (input.ticket?.title ?? firstLine(task)) : (ticket?.title ?? name);
  const title = brief(input.title ?? subject.replace(/^#+\s+/, ""), 200);
  return {
    title: /[\p{L}\p{N}]/u.test(title) ? title : name,
    body: renderDescription(content, forge.descriptionLimit),
    repository: forge.url,
    remote: forge.head.name,
    branch: updates?.branch ?? newBranch,
    /** The branch for a pull request that has to be opened anew. */
    newBranch,
    target,
    updates,
    sandbox,
    base: { ref: base.ref, commit: base.commit },
    commit,
    ticket,
    /** Set when not all of its readers may read the ticket. */
    privateWords,
    content,
  };
}

/** The one line that the forge is meant to act on. */
function linkTo(ticket: Ticket, { base }: Forge): string {
  const from = { isSameSite: sameSite(ticket, base), isSameRepository: sameRepository(ticket, base) };
  return FORGES[ticket.kind].tickets.link(ticket, { kind: base.kind, ...from });
}

/** An agent can write this folder, and a link in it could make cst publish any file of the user's. */
function readPlan(worktree: string): string {
  const path = documentPath(worktree, "spec.md");
  const isOwn = existsSync(path) && realpathSync(path) === `${realpathSync(worktree)}/${WORK_FOLDER}/spec.md`;
  return (isOwn && statSync(path).isFile() && readText(path)) || "";
}

function withoutLocalPaths(text: string, trees: string[]): string {
  const folder = (path: string) => `(?<![\\w.-])(?:file://)?${path.replace(/[^\w/]/g, "\\$&")}`;
  const parents = [userPath("worktrees"), userPath("cache", "checks"), checkTreesFolder()];
  const roots = [...trees.map(folder), ...parents.map((parent) => `${folder(parent)}/[^/\\s]+/[^/\\s]+`)];
  const relative = text.replace(new RegExp(`(?:${roots.join("|")})(?:(/)|(?![\\w-]))`, "g"), (_, slash) =>
    slash ? "" : ".",
  );
  return homedir() === "/"
    ? relative
    : relative.replace(new RegExp(`${folder(homedir())}(?![\\w-])`, "g"), "~");
}
