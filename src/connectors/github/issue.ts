import * as z from "zod";
import { CstError } from "../../core/errors.js";
import type { Comment, TicketContent } from "../forge.js";
import { textOrNone } from "../rest.js";
import type { TicketAddress } from "../ticket-address.js";
import { commentSchema, githubApi, toComment } from "./api.js";

const issueSchema = z.object({
  html_url: z.string(),
  title: z.string(),
  body: textOrNone,
  state: z.string(),
  labels: z.array(z.object({ name: z.string() })).default([]),
  pull_request: z.unknown().optional(),
});

export async function readGithubIssue(address: TicketAddress, signal?: AbortSignal): Promise<TicketContent> {
  const api = githubApi(address.site, signal);
  const name = `${address.path}#${address.number}`;
  const path = `repos/${address.path}/issues/${address.number}`;
  const issue = await api.get(`read issue ${name}`, path, issueSchema);
  if (issue.pull_request) {
    throw new CstError(
      "not-a-ticket",
      `${name} is a pull request, not an issue.`,
      "Give an issue's number. To act on a run's review comments: cst compose resume --feedback",
    );
  }
  const comments = await api.list(`read the comments on ${name}`, `${path}/comments`, commentSchema);
  return {
    ticket: { ...address, url: issue.html_url, title: issue.title, confidential: false },
    facts: { State: issue.state, Labels: issue.labels.map((label) => label.name).join(", ") },
    parts: [["Description", issue.body]],
    comments: comments.map(toMarkedComment),
  };
}

/** Anyone can comment in a public repository, so the reader is told who has no part in it. */
function toMarkedComment(given: z.infer<typeof commentSchema>): Comment {
  const comment = toComment(given);
  const isOutsider = /^(NONE|FIRST_TIME)/.test(given.author_association ?? "") && !comment.account?.isApp;
  return isOutsider ? { ...comment, author: `${comment.author} (outside the project)` } : comment;
}
