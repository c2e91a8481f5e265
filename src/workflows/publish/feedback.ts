import { stripVTControlCharacters } from "node:util";
import type { FailedJob, Forge, JobLogFormat, Thread } from "../../forges/forge.js";
import { FORGES } from "../../forges/index.js";
import type { PullRequestRef } from "../../forges/ticket.js";
import { Transfer } from "../../forges/transfer.js";
import { commitTime } from "../../platform/git-queries.js";
import type { Repository } from "../../platform/repository.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { FEEDBACK_FRAME } from "../../runs/note.js";
import { CstError, tolerating } from "../../text/errors.js";
import { fenced, sections } from "../../text/markdown.js";
import { clip, oneLine, plural } from "../../text/text.js";
import { Excerpt } from "../../verify/results/excerpt.js";
import { admitFeedback } from "./authors.js";
import { blocksThatFit, cutWarning, quoted, quotedComment } from "./quote.js";

const COMMENT_LIMIT = 3000;
const THREAD_LIMIT = 7000;
const MOST_LOGS = 4;

/** What reviewers and CI want changed, as one message, and the pull request's head, which is fetched. */
export async function collectFeedback(repository: Repository, forge: Forge, published: PullRequestRef) {
  const { number, url, repository: home } = published;
  if (home !== forge.url) {
    throw new CstError(
      "pull-request-elsewhere",
      `${url} is not in ${forge.url}, where this checkout's pull requests go.`,
      'Point "forge.remote" in .cst/config.json at its repository.',
    );
  }
  const pullRequest = await forge.pullRequest(number);
  const { state, branch, target } = pullRequest;
  const head = state === "open" && (await new Transfer(repository, forge.head, forge.signal).tip(branch));
  if (!head) {
    throw new CstError(
      "pull-request-closed",
      state === "open" ? `The branch of ${url} is gone.` : `${url} is ${state}.`,
      "Start a new run for further changes: cst compose",
    );
  }
  const given = await forge.feedback(pullRequest, head);
  // A plain comment cannot be resolved, so one that is older than the last commit counts as answered.
  const committed = await commitTime(repository.root, head);
  const fresh = given.remarks.filter(({ at, text }) => text.trim() && Date.parse(at) >= committed);
  const admitted = await admitFeedback(forge, number, { ...given, remarks: fresh });
  const { changeRequests, threads, remarks, jobs, warnings, unchecked } = admitted;
  const within = (what: string, blocks: string[], limit: number) => {
    const kept =
      blocks.length > 0 ? [clip(blocks[0] ?? "", limit), ...blocksThatFit(blocks, limit).slice(1)] : [];
    const rest = blocks.length - kept.length;
    if (rest === 0) return kept.join("\n\n");
    warnings.push(`Left out ${rest} of ${plural(blocks.length, what)}: one round has no room for more.`);
    return [...kept, `${rest} more left out.`].join("\n\n");
  };
  warnings.push(
    ...cutWarning(changeRequests, THREAD_LIMIT),
    ...cutWarning([...threads.flatMap(({ comments }) => comments), ...remarks], COMMENT_LIMIT),
  );
  const requests = changeRequests.map((request) =>
    request.text.trim()
      ? quotedComment(request, THREAD_LIMIT)
      : `${oneLine(request.author)} asks for changes.`,
  );
  const talks = threads.map((thread) => describeThread(thread, warnings));
  const comments = remarks.map((remark) => quotedComment(remark, COMMENT_LIMIT));
  const failures = await Promise.all(jobs.map((job, index) => describeJob(job, index, forge)));
  const parts = {
    "Changes requested": within("change request", requests, 8000),
    "Open review threads": within("thread", talks, 24_000),
    "New comments": within("comment", comments, 8000),
    [`Failed CI jobs at ${head.slice(0, 7)}`]: within("failed job", failures, 24_000),
  };
  const body = sections(parts, 2);
  const message = body ? `${FEEDBACK_FRAME}\n\n${redactSecrets(body)}` : undefined;
  return { message, head, target, warnings, unchecked };
}

function describeThread({ file, line, comments }: Thread, warnings: string[]): string {
  const [first = "", ...replies] = comments.map((comment) => quotedComment(comment, COMMENT_LIMIT));
  const latest = blocksThatFit(replies.toReversed(), THREAD_LIMIT - first.length).reverse();
  const place = file ? `${oneLine(file)}${line ? `:${line}` : ""}` : "On the whole change";
  const skipped = replies.length - latest.length;
  if (skipped > 0)
    warnings.push(`Left out ${plural(skipped, "earlier comment")} of a long thread (${place}).`);
  return [`### ${place}`, first, ...(skipped > 0 ? ["…"] : []), ...latest].join("\n\n");
}

async function describeJob({ name, summary, readLog }: FailedJob, index: number, { base }: Forge) {
  const parts = [`### ${clip(oneLine(name), 200)}`];
  if (summary?.trim()) parts.push(quoted(clip(summary, 1000)));
  if (readLog && index < MOST_LOGS) {
    // Logs expire, and a token may have no right to them. That the job failed is still worth saying.
    const log = await logExcerpt(readLog, FORGES[base.kind].jobLog).catch(tolerating());
    parts.push(log === undefined ? "Its log could not be read." : fenced(log));
  }
  return parts.join("\n\n");
}

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z (\d\d[OE][ +])?/;

/** What explains a CI job's failure: the failed step, without the runner's set-up and clean-up. */
async function logExcerpt(readLog: NonNullable<FailedJob["readLog"]>, format: JobLogFormat) {
  const { stepStart, stepFailed, nextStep, noise } = format;
  // Where a job in a container finds the code; paths below it are shown as relative.
  const fresh = () => new Excerpt("/github/workspace");
  let excerpt = fresh();
  let phase: "running" | "failed" | "over" = "running";
  await readLog((raw) => {
    if (phase === "over") return;
    const line = stripVTControlCharacters(raw).replace(TIMESTAMP, "");
    if (phase === "running" && stepStart?.test(line)) excerpt = fresh();
    if (stepFailed?.test(line)) phase = "failed";
    if (phase === "failed" && nextStep?.test(line)) phase = "over";
    else excerpt.line(line.replace(noise, ""));
  });
  return excerpt.toString();
}
