import { verdict } from "../../evidence/verdict.js";
import type { Forge, PullRequest } from "../../forges/forge.js";
import { sameSite } from "../../forges/sites.js";
import { Transfer } from "../../forges/transfer.js";
import { containsCommit } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { withLock } from "../../platform/lock.js";
import type { Repository } from "../../platform/repository.js";
import { CstError, tolerating } from "../../text/errors.js";
import { sentence } from "../../text/text.js";
import { collectBeforePush } from "../../verify/gates/before-push.js";
import { renderDescription, textAround } from "./description.js";
import type { Draft } from "./draft.js";
import { refuseInherited } from "./inherited.js";
import { pullRequestRef, recordPath, rememberPublication } from "./record.js";
import { checkBase } from "./target.js";
import { refuseTicketWords } from "./ticket-words.js";

interface PublishOptions {
  /** Publishes unpushed commits below the base too. */
  withBase?: boolean;
  /** Gives an existing pull request the draft's title; otherwise a person's edit to it stays. */
  retitle?: boolean;
}

/** Pushes one commit, then opens or updates its pull request. After a failure or a kill, call it again. */
export function publish(repository: Repository, forge: Forge, draft: Draft, options: PublishOptions = {}) {
  const { withBase, retitle } = options;
  const { sandbox, commit, ticket, title, body } = draft;
  return withLock(`${recordPath(repository, sandbox.name)}.lock`, async () => {
    const existing = await findExisting(forge, draft);
    const { branch, target } = existing ?? { branch: draft.newBranch, target: draft.target };
    await pushWork(repository, forge, { ...draft, branch, target }, withBase);
    const linked = ticket && sameSite(ticket, forge.base) ? ticket.number : undefined;
    const opened = existing ?? (await forge.create({ title, body, branch, target, ticket: linked }));
    const pullRequest = { ...pullRequestRef(forge, opened), commit };
    rememberPublication(repository, sandbox.name, pullRequest);
    if (existing) {
      const change = { title: retitle ? title : undefined, body: revised(existing, draft, forge) };
      await forge.update(existing, { ...change, ticket: linked });
    }
    return { ...pullRequest, created: !existing };
  });
}

async function findExisting(forge: Forge, draft: Draft): Promise<PullRequest | undefined> {
  const { updates, newBranch, commit, ticket, content } = draft;
  const last = updates && (await forge.pullRequest(updates.number).catch(tolerating("forge-not-found")));
  if (last?.state === "open") return last;
  if (last?.state === "merged" && last.commit === commit) throw nothingNew(`${last.url} is merged.`);
  return (await forge.findByBranch(newBranch)) ?? (ticket && (await forge.findOwn(content.marker)));
}

async function pushWork(repository: Repository, forge: Forge, draft: Draft, withBase = false): Promise<void> {
  const { sandbox, base, commit, branch, target } = draft;
  if (branch === target || branch === forge.defaultBranch) {
    throw new CstError(
      "push-refused",
      `cst does not push to ${branch}, the branch that pull requests go to.`,
      "Name another target: cst sandbox pr --target BRANCH",
    );
  }
  const transfer = new Transfer(repository, forge.head, forge.signal);
  const tip = await transfer.tip(branch);
  const published = [...(tip ? [tip] : []), ...(withBase ? [base.commit] : [])];
  await refuseInherited(repository, forge, draft, { pushed: tip, withBase });
  const targetTip = await checkBase(repository, forge, { base, target, published });
  if (await containsCommit(repository.root, targetTip, commit))
    throw nothingNew(`${target} already has every commit of this work.`);
  // An earlier attempt got this far; a person may have pushed more since.
  if (tip && (await containsCommit(repository.root, tip, commit))) return;
  if (tip && !(await containsCommit(repository.root, commit, tip))) {
    throw new CstError(
      "branch-diverged",
      `${branch} on ${forge.head.name} has commits that this work lacks, and cst never forces a push.`,
      `Take them in, then try again: cst sandbox exec ${sandbox.name} -- git merge ${tip.slice(0, 12)}`,
      1,
    );
  }
  await refuseUnsafePush(repository, draft);
  await refuseTicketWords(repository, draft, tip);
  await transfer.push(commit, branch);
}

/** Unfinished work can be published too, and a push cannot be taken back. */
async function refuseUnsafePush(repository: Repository, { base, commit }: Draft): Promise<void> {
  const config = loadConfig(repository.root);
  const evidence = await collectBeforePush({ repository, base: base.commit, commit, config });
  const { code, reason, hint, objections } = verdict(evidence, "push");
  if (objections.length > 0)
    throw new CstError(code, sentence(reason), hint ?? "Mend that, then publish again.", 1);
}

/** The description with cst's part replaced, cut further if people's additions need the room. */
function revised({ body, url }: PullRequest, draft: Draft, { descriptionLimit }: Forge): string {
  const [before, after] = textAround(body);
  const text =
    before + renderDescription(draft.content, descriptionLimit - before.length - after.length) + after;
  if (text.length <= descriptionLimit) return text;
  throw new CstError(
    "description-full",
    `The commit is pushed, but the description of ${url} has no room left for its receipt.`,
    "Shorten the description, then try again.",
    1,
  );
}

function nothingNew(why: string): CstError {
  return new CstError("nothing-to-publish", `There is nothing to publish: ${why}`, "Commit a change first.");
}
